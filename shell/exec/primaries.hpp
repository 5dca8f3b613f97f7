// The primaries of `test` and [[ ]]. Each gives nothing if the operator is not one of its kind.
#pragma once

#include <optional>
#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

std::optional<bool> test_unary(Shell& shell, std::string_view op, const std::string& operand);
// Throws Error if an integer is needed and an operand is none.
std::optional<bool> test_binary(Shell& shell, const std::string& left, std::string_view op,
                                const std::string& right);

// For -eq, -lt and the like.
bool compare_numbers(int64_t left, std::string_view op, int64_t right);

}  // namespace lb::shell
