#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/external.hpp"

namespace lb::shell {

// Without a command, all that it does is done by the code that applies its redirections.
Outcome builtin_exec(Shell& shell, Args args) {
  std::optional<std::string> name;
  bool logs_in = false;
  bool keeps_environment = true;
  OptionReader options(args, "a:cl");
  while (const char letter = options.next()) {
    if (letter == 'a') name = options.value();
    logs_in |= letter == 'l';
    keeps_environment &= letter != 'c';
  }
  std::vector<std::string> command(options.operands().begin(), options.operands().end());
  if (command.empty()) return {};

  const std::string path = shell.programs.find(command[0]);
  if (!path.empty()) command[0] = (logs_in ? "-" : "") + name.value_or(command[0]);
  return exec_external(shell, path, command, keeps_environment);
}

}  // namespace lb::shell
