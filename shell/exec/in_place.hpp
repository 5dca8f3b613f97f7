#pragma once

#include <optional>
#include <string>

#include "shell/exec/execute.hpp"

namespace lb::shell {

bool suits_in_place(Shell& shell, const parser::Command& body, const parser::Verdict& verdict);

// Runs the body of a subshell without a fork, if all that it can change can be put back, and
// returns its status. What it prints is appended to `output`, unless that is null.
std::optional<int> run_in_place(Shell& shell, const parser::Command& body,
                                const parser::Verdict& verdict, std::string* output);

}  // namespace lb::shell
