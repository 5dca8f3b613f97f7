#pragma once

#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

// Has the user change the text with that command, and returns it without its last newlines. Throws
// Error if the editor fails.
std::string edit_text(Shell& shell, const std::string& editor, const std::string& text);

}  // namespace lb::shell
