#pragma once

#include "shell/state/shell.hpp"

namespace lb::shell {

// Has Readline ask this shell for completions, and quote them as the shell reads them.
void install_completion(Shell& shell);
// As the user has told Readline.
bool completion_ignores_case();

}  // namespace lb::shell
