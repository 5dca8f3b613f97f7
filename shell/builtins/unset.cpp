#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {

Outcome builtin_unset(Shell& shell, Args args) {
  bool functions = false;
  OptionReader options(args, "fv");
  while (const char letter = options.next()) functions = letter == 'f';
  for (const std::string& name : options.operands()) {
    if (functions) {
      shell.symbols.intern(name).function = {};
      ++shell.function_changes;
    } else {
      shell.variables.unset(require_variable(shell, name));
    }
  }
  shell.symbols.collect_garbage();
  return {};
}

}  // namespace lb::shell
