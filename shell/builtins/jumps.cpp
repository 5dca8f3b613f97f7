// break, continue, return, exit and logout.
#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

Outcome leave_loops(const Shell& shell, Args args, Jump jump) {
  const Args operands = after_double_dash(args);
  require_at_most(operands, 1);
  const int levels = operands.empty() ? 1 : require_count(operands[0]);
  if (levels == 0) throw Error{"the number of loops must be 1 or more"};
  if (shell.frame.loops == 0) return {};
  return {0, jump, static_cast<uint16_t>(std::min(levels, shell.frame.loops))};
}

int status_operand(Args args, int fallback) {
  const Args operands = after_double_dash(args);
  if (operands.empty()) return fallback;
  require_at_most(operands, 1);
  const auto status = to_number<int64_t>(operands[0]);
  if (!status) throw Error{"'" + operands[0] + "' is not a number", kMisuse};
  return static_cast<int>(*status & 0xFF);
}

}  // namespace

Outcome builtin_break(Shell& shell, Args args) { return leave_loops(shell, args, Jump::Break); }

Outcome builtin_continue(Shell& shell, Args args) {
  return leave_loops(shell, args, Jump::Continue);
}

Outcome builtin_return(Shell& shell, Args args) {
  // Bash scripts find out in this way whether they are being sourced.
  if (!shell.frame.call && !shell.options.posix) {
    shell.report("return: not in a function or dot script");
    return kMisuse;
  }
  const bool ends_trap = shell.running_trap && shell.running_trap->depth == shell.frame.depth;
  return {status_operand(args, ends_trap ? shell.running_trap->status_before : shell.status),
          Jump::Return};
}

Outcome builtin_logout(Shell& shell, Args args) {
  if (!shell.options.login) throw Error{"this is not a login shell: use exit"};
  return builtin_exit(shell, args);
}

Outcome builtin_exit(Shell& shell, Args args) {
  return {
      status_operand(args, shell.running_trap ? shell.running_trap->status_before : shell.status),
      Jump::Exit};
}

}  // namespace lb::shell
