// The file that $HISTFILE names; its format is in docs/prompt.md. Each command is appended at once
// under a lock, so any number of shells may share it and a crash loses nothing.
#pragma once

#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

int history_size(Shell& shell);

// Replaces the shell's history by the file's.
void load_history_file(Shell& shell);
// False, with errno set, if it could not be saved.
bool append_to_history_file(Shell& shell, const std::string& command);
// Removes its last occurrence.
void forget_in_history_file(Shell& shell, const std::string& command);

}  // namespace lb::shell
