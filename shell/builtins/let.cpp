#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/expand/arithmetic.hpp"

namespace lb::shell {

Outcome builtin_let(Shell& shell, Args args) {
  const Args expressions = after_double_dash(args);
  if (expressions.empty()) throw Error{"needs an expression"};
  const Override unexpanded(shell.expands_subscripts, true);
  int64_t last = 0;
  for (const std::string& expression : expressions) last = evaluate(shell, expression);
  return last != 0 ? 0 : kFailure;
}

}  // namespace lb::shell
