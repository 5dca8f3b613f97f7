#pragma once

#include <string_view>

#include "shell/state/shell.hpp"

namespace lb::shell {

// If a script's first line names bash, the shell takes bash's way wherever POSIX has another.
void follow_first_line(Shell& shell, std::string_view line);

}  // namespace lb::shell
