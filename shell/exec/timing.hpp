#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

// The `time` keyword, which reports on standard error as TIMEFORMAT says.
Outcome run_timed(Shell& shell, const parser::Timed& timed);

}  // namespace lb::shell
