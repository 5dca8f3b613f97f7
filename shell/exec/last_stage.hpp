#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

// A pipeline under `shopt -s lastpipe`: its last stage runs in the shell itself.
Outcome run_with_last_stage_here(Shell& shell, const parser::Pipeline& pipeline);

}  // namespace lb::shell
