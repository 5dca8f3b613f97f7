#pragma once

#include "shell/exec/balancer.hpp"
#include "shell/exec/children.hpp"

namespace lb::shell {

// The stages of a pipeline that need no copy of the shell. Each adds its stage to the job, or
// returns false and has done nothing. A descriptor that is not open stands for the shell's own.

// A program, with no redirections but to discard or join its output and errors.
bool spawn_stage(Shell& shell, Job& job, const parser::Command& stage,
                 const ExpandedCommand& expanded, const Fd& input, const Fd& output);

// `echo` or `printf`, which reads nothing and is done before the next stage starts.
bool print_stage(Shell& shell, Job& job, const parser::Command& stage, Role role, Pipe& output);

}  // namespace lb::shell
