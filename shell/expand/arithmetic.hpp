#pragma once

#include <cstdint>

#include "parser/word.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// In 64 bits, wrapping around. Throws Error.
int64_t evaluate(Shell& shell, const parser::Arithmetic& arithmetic);

}  // namespace lb::shell
