#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

// POSIX 2.9.1. Throws Error if a word cannot be expanded or a variable assigned.
Outcome run_simple_command(Shell& shell, const parser::SimpleCommand& command, Then then);

// Reports the built-in's error, which ends a script if `is_special`, and writes its output.
Outcome run_builtin(Shell& shell, const Builtin& builtin, Args args, bool is_special);

}  // namespace lb::shell
