#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/external.hpp"

namespace lb::shell {

// Without a command, all that it does is done by the code that applies its redirections.
Outcome builtin_exec(Shell& shell, Args args) {
  const Args command = after_double_dash(args);
  if (command.empty()) return {};
  if (args[1] == "-a" || args[1] == "-c" || args[1] == "-l")
    throw Error{"bash's " + args[1] + " is not supported", kMisuse};
  return exec_external(shell, shell.programs.find(command[0]), command);
}

}  // namespace lb::shell
