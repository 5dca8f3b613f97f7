// The file that $HISTFILE names; its format is in docs/prompt.md. Each command is appended at once
// under a lock, so any number of shells may share it and a crash loses nothing.
#pragma once

#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

// Replaces the shell's history by the file's.
void load_history_file(Shell& shell);
// Replaces the file by the shell's history. False, with errno set, if it cannot.
bool replace_history_file(Shell& shell);
// Adds it to the shell's history and to the file. False, with errno set, if it could not be saved.
bool remember_command(Shell& shell, const std::string& command);
// Removes its last occurrence.
void forget_in_history_file(Shell& shell, const std::string& command);

// These two are for a file that the user names. They leave the cause of a failure in errno.
bool read_history_from(Shell& shell, const std::string& path);
bool write_history_to(Shell& shell, const std::string& path, bool appends);

}  // namespace lb::shell
