#pragma once

#include <cstdint>

#include "parser/word.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

constexpr std::string_view kArithmeticError = "arithmetic: ";

// In 64 bits, wrapping around. They throw Error.
int64_t evaluate(Shell& shell, const parser::Arithmetic& arithmetic);
int64_t evaluate(Shell& shell, std::string_view text);

}  // namespace lb::shell
