#pragma once

#include "parser/source.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// Sets up the signals of an interactive shell.
void become_interactive(Shell& shell);

// Both run commands until `exit` or the end of the input, and return the shell's exit status. No
// error ends them.
int run_prompt(Shell& shell);
int run_interactively(Shell& shell, parser::Source& source);

}  // namespace lb::shell
