// The commands that need processes of their own.
#pragma once

#include "base/fd.hpp"
#include "shell/exec/children.hpp"

namespace lb::shell {

// Starts a process for each stage of a pipeline, or one for any other command. If `result` is a
// pipe, the last stage writes to it, and its write end is closed here.
Job start_job(Shell& shell, const parser::Command& command, Role role, Pipe* result = nullptr);

Outcome run_pipeline(Shell& shell, const parser::Command& pipeline);
Outcome run_subshell(Shell& shell, const parser::Subshell& subshell, Then then);
Outcome run_in_background(Shell& shell, const parser::Background& background);

}  // namespace lb::shell
