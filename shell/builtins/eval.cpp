#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/script.hpp"

namespace lb::shell {

Outcome builtin_eval(Shell& shell, Args args) {
  const Args operands = after_double_dash(args);
  if (operands.size() == 1) return run_text(shell, operands[0]);
  const auto text = shell.string_pool.lease();
  for (const std::string& operand : operands)
    text->append(&operand == operands.data() ? "" : " ").append(operand);
  return run_text(shell, *text);
}

}  // namespace lb::shell
