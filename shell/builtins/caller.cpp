#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

Outcome builtin_caller(Shell& shell, Args args) {
  const Args operands = operands_of(args);
  require_at_most(operands, 1);
  const Call* call = shell.frame.call;
  for (int steps = operands.empty() ? 0 : require_count(operands[0]); call && steps > 0; --steps)
    call = call->outer;
  if (!call) return kFailure;

  const Call* outer = call->outer;
  shell.out << std::to_string(call->line) << ' ';
  if (!operands.empty()) shell.out << (outer ? outer->name : "main") << ' ';
  shell.out << (outer && outer->source_name ? *outer->source_name : shell.own_name) << '\n';
  return {};
}

}  // namespace lb::shell
