#include "shell/exec/execute.hpp"

#include "shell/exec/compound.hpp"
#include "shell/exec/functions.hpp"
#include "shell/exec/pipeline.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/simple_command.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using parser::Command;
using Kind = Command::Kind;

// After a command whose own failure counts: runs the traps that are due, and applies `set -e`.
Outcome conclude(Shell& shell, Outcome outcome) {
  shell.status = outcome.status;
  if (any_signal_pending) [[unlikely]] {
    outcome = run_pending_traps(shell, outcome);
  }
  if (outcome.status != 0 && shell.options.errexit && !shell.errexit_ignored && !outcome.jumps()) {
    outcome.jump = Jump::Exit;
  }
  return outcome;
}

Outcome run_compound(Shell& shell, const Command& command, Then then) {
  switch (command.kind) {
    case Kind::List: return run_list(shell, command.as<parser::List>(), then);
    case Kind::AndOr: return run_and_or(shell, command.as<parser::AndOr>(), then);
    case Kind::Negation: return run_negation(shell, command.as<parser::Negation>());
    case Kind::Group: return execute(shell, *command.as<parser::Group>().body, then);
    case Kind::If: return run_if(shell, command.as<parser::If>(), then);
    case Kind::Loop: return run_loop(shell, command.as<parser::Loop>());
    case Kind::For: return run_for(shell, command.as<parser::For>());
    case Kind::Case: return run_case(shell, command.as<parser::Case>(), then);
    case Kind::Pipeline:
      return conclude(shell, run_pipeline(shell, command.as<parser::Pipeline>()));
    case Kind::Subshell:
      return conclude(shell, run_subshell(shell, command.as<parser::Subshell>(), then));
    case Kind::Background:
      return conclude(shell, run_in_background(shell, command.as<parser::Background>()));
    default: return define_function(shell, command.as<parser::FunctionDefinition>());
  }
}

[[gnu::noinline]] Outcome run_redirected(Shell& shell, const Command& command, Then then) {
  shell.set_line(command.line);
  Redirections redirections(shell);
  if (!redirections.apply(command.redirections)) return conclude(shell, kFailure);
  return run_compound(shell, command, then);
}

}  // namespace

Outcome execute(Shell& shell, const Command& command, Then then) {
  if (shell.options.noexec && !shell.options.interactive) [[unlikely]] {
    return {0, shell.frame.loops > 0 ? Jump::Break : Jump::None, 1};
  }
  try {
    if (command.kind == Kind::Simple) {
      return conclude(shell, run_simple_command(shell, command.as<parser::SimpleCommand>(), then));
    }
    require_stack(shell);
    const Outcome outcome = command.redirections.empty() ? run_compound(shell, command, then)
                                                         : run_redirected(shell, command, then);
    shell.status = outcome.status;
    return outcome;
  } catch (const Error& error) {
    return shell.abort(error);
  }
}

void execute_and_exit(Shell& shell, const Command& command) {
  exit_shell(shell, execute(shell, command, Then::Exit).status);
}

}  // namespace lb::shell
