#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/functions.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {

Outcome builtin_unset(Shell& shell, Args args) {
  char kind = 0;
  OptionReader options(args, "fnv");
  while (const char letter = options.next()) kind = letter;
  for (const std::string& name : options.operands()) {
    Symbol& symbol = shell.symbols.intern(name);
    // As in bash, a name that is no variable's may be a function's.
    const bool falls_to_function =
        !kind && !shell.options.posix && symbol.function.body && !symbol.variable.is_declared();
    if (kind == 'f' || falls_to_function) {
      remove_function(shell, symbol);
    } else {
      const Place place =
          kind == 'n' ? Place{&require_variable(shell, name)} : require_place(shell, name);
      unset(shell, place);
      // Which is how a bash function hands a value to its caller's caller.
      if (shell.options.as_bash && !place.has_subscript && shell.frame.locals_mark != SIZE_MAX &&
          !shell.variables.is_hidden_since(*place.symbol, shell.frame.locals_mark))
        shell.variables.uncover(*place.symbol, shell.symbols.intern(""));
    }
  }
  shell.symbols.collect_garbage();
  return {};
}

}  // namespace lb::shell
