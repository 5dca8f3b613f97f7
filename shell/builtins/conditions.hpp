// The primaries of `test`. Each gives nothing if the operator is not one of its kind.
#pragma once

#include <optional>
#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

std::optional<bool> test_unary(const Shell& shell, std::string_view op, const std::string& operand);
// Throws Error if an integer is needed and an operand is none.
std::optional<bool> test_binary(Shell& shell, const std::string& left, std::string_view op,
                                const std::string& right);

}  // namespace lb::shell
