#pragma once

#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

// The text of PS1 or PS2: bash's backslash escapes, or in POSIX mode the !, and then the
// expansions.
std::string render_prompt(Shell& shell, std::string_view variable);
// The same for any text, without Readline's marks.
std::string render_prompt_text(Shell& shell, const std::string& source);

// With ~ for $HOME.
std::string abbreviate_home(Shell& shell, const std::string& path);

// The prompt of a shell whose user has chosen none.
std::string default_prompt(Shell& shell);

}  // namespace lb::shell
