#pragma once

#include "parser/command.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// Whether this process has anything to do after the command. If not, the command may replace it.
enum class Then : bool { Continue, Exit };

// Runs the command and sets $?. Errors are reported here, and come back as a jump.
Outcome execute(Shell& shell, const parser::Command& command, Then then = Then::Continue);

// Runs the command in a forked shell, and exits.
[[noreturn]] void execute_and_exit(Shell& shell, const parser::Command& command);

// The commands that follow in a list, for telling the send manager what will come.
struct Upcoming {
  std::span<parser::Command* const> commands;
  const Upcoming* outer;
};

}  // namespace lb::shell
