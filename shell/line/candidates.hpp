// The words that could complete a prefix.
#pragma once

#include <string>
#include <vector>

#include "shell/state/shell.hpp"

namespace lb::shell {

using Candidates = std::vector<std::string>;

// "file", "command", "variable" and the other names of `compgen -A`.
bool is_completion_action(std::string_view name);
Candidates complete_action(Shell& shell, std::string_view action, const std::string& prefix);

// What a completion function gets as its arguments.
struct CompletionContext {
  std::string command;
  std::string word;
  std::string previous;
};
Candidates complete_by(Shell& shell, const Completion& completion,
                       const CompletionContext& context);

// The standard output of a command line.
std::string output_of(Shell& shell, const std::string& command);
Candidates starting_with(const std::string& prefix, Candidates words);

}  // namespace lb::shell
