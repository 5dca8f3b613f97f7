#pragma once

#include "shell/state/shell.hpp"

namespace lb::shell {

// Functions in the environment, in the form that bash gives them: BASH_FUNC_name%%=() { … }.

void export_function(Shell& shell, Symbol& symbol, bool on);
// Defines those that the shell was started with. Nothing in an entry is run.
void import_functions(Shell& shell);

}  // namespace lb::shell
