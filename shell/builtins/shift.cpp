#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {

Outcome builtin_shift(Shell& shell, Args args) {
  const Args operands = after_double_dash(args);
  require_at_most(operands, 1);
  const size_t count = operands.empty() ? 1 : require_count(operands[0]);
  if (count > shell.positional.view().size()) {
    if (shell.options.as_bash) return kFailure;
    throw Error{"there are not that many parameters"};
  }
  shell.positional.shift(count);
  return {};
}

}  // namespace lb::shell
