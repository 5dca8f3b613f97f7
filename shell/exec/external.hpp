#pragma once

#include <span>

#include "shell/exec/execute.hpp"

namespace lb::shell {

// Runs a program, here or where the balancer places it. `path` is empty if none was found. The
// redirections have been applied.
Outcome run_external(Shell& shell, const std::string& path, Args args,
                     std::span<const parser::Redirection> redirections, Then then);

// The same for `exec`, which returns only if it fails.
Outcome exec_external(Shell& shell, const std::string& path, Args args, bool keeps_environment);

// Replaces this process with the program, or says why not and returns the status for that.
int replace_process(Shell& shell, const std::string& path, Args args, char* const* environment);

void report_failed_exec(Shell& shell, const std::string& path, const std::string& name, int error);

}  // namespace lb::shell
