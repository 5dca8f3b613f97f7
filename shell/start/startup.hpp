#pragma once

#include "shell/start/invocation.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// Imports the environment, and sets the variables that a shell starts with.
void set_initial_variables(Shell& shell, char* const* environment);

// Runs the profiles of a login shell, and $ENV or ~/.lbshrc in an interactive one. One of them may
// exit.
void run_startup_files(Shell& shell, const Invocation& invocation);

}  // namespace lb::shell
