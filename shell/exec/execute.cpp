#include "shell/exec/execute.hpp"

#include "parser/printer.hpp"
#include "shell/exec/compound.hpp"
#include "shell/exec/conditional.hpp"
#include "shell/exec/functions.hpp"
#include "shell/exec/last_stage.hpp"
#include "shell/exec/pipeline.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/simple_command.hpp"
#include "shell/exec/timing.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using parser::Command;
using Kind = Command::Kind;

[[gnu::noinline]] Outcome react_to_failure(Shell& shell, const Command& command, Outcome outcome) {
  const bool is_trapped = shell.traps.action(kErrorCondition) != nullptr;
  if ((is_trapped || shell.options.errexit) && !shell.running_trap && !shell.out.in_place)
    shell.failed_command = parser::print(
        command.kind == Kind::Pipeline ? *command.as<parser::Pipeline>().stages.back() : command);
  if (is_trapped) {
    shell.set_line(command.line);
    outcome = run_tracing_trap(shell, kErrorCondition, outcome);
  }
  if (shell.options.errexit && !outcome.jumps()) outcome.jump = Jump::Exit;
  return outcome;
}

// After a command whose own failure counts: runs the traps that are due, and applies `set -e`.
Outcome conclude(Shell& shell, const Command& command, Outcome outcome) {
  shell.status = shell.computed.last_status = outcome.status;
  if (command.kind != Kind::Pipeline) shell.computed.pipe_statuses.clear();
  if (any_signal_pending) [[unlikely]] {
    outcome = run_pending_traps(shell, outcome);
  }
  const bool failed = outcome.status != 0 && !shell.errexit_ignored && !outcome.jumps();
  return failed ? react_to_failure(shell, command, outcome) : outcome;
}

[[gnu::noinline]] Outcome announce(Shell& shell, const Command& command) {
  Outcome outcome;
  if (command.kind == Kind::Pipeline) {
    for (const Command* stage : command.as<parser::Pipeline>().stages) {
      if (!outcome.jumps()) outcome = announce(shell, *stage);
    }
  } else if (command.kind == Kind::Simple || command.kind == Kind::Conditional ||
             command.kind == Kind::Arithmetic) {
    if (!shell.running_trap) shell.failed_command = parser::print(command);
    shell.set_line(command.line);
    outcome = run_tracing_trap(shell, kDebugCondition, outcome);
  }
  return outcome;
}

// Closes the pipes of the process substitutions that were made while it lived.
class ProcessPipes {
 public:
  explicit ProcessPipes(Shell& shell) : pipes_(shell.process_pipes), mark_(pipes_.size()) {}
  ProcessPipes(const ProcessPipes&) = delete;
  ~ProcessPipes() {
    while (pipes_.size() > mark_) pipes_.pop_back();
  }

 private:
  std::vector<Fd>& pipes_;
  size_t mark_;
};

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
      return shell.options.lastpipe && !shell.controls_jobs
                 ? run_with_last_stage_here(shell, command.as<parser::Pipeline>())
                 : run_pipeline(shell, command.as<parser::Pipeline>());
    case Kind::Subshell: return run_subshell(shell, command.as<parser::Subshell>(), then);
    case Kind::Background: return run_in_background(shell, command.as<parser::Background>());
    case Kind::Timed: return run_timed(shell, command.as<parser::Timed>());
    case Kind::ArithmeticFor: return run_arithmetic_for(shell, command.as<parser::ArithmeticFor>());
    case Kind::Arithmetic: return run_arithmetic(shell, command.as<parser::ArithmeticCommand>());
    case Kind::Conditional: return run_conditional(shell, command.as<parser::Conditional>());
    default: return define_function(shell, command.as<parser::FunctionDefinition>());
  }
}

// The others only pass on the status of a command inside them.
bool has_own_status(Kind kind) {
  return kind == Kind::Pipeline || kind == Kind::Subshell || kind == Kind::Background ||
         kind == Kind::Arithmetic || kind == Kind::Conditional;
}

// Nothing if a redirection fails.
[[gnu::noinline]] std::optional<Outcome> run_redirected(Shell& shell, const Command& command,
                                                        Then then) {
  shell.set_line(command.line);
  Redirections redirections(shell);
  if (!redirections.apply(command.redirections)) return std::nullopt;
  if (&command == shell.job_body) redirections.give_to_process();
  return run_compound(shell, command, then);
}

}  // namespace

Outcome execute(Shell& shell, const Command& command, Then then) {
  if (shell.options.noexec && !shell.options.interactive) [[unlikely]] {
    return {0, shell.frame.loops > 0 ? Jump::Break : Jump::None, 1};
  }
  const ProcessPipes pipes(shell);
  try {
    if (shell.traps.tracing() & tracing_trap(kDebugCondition)) [[unlikely]] {
      if (const Outcome outcome = announce(shell, command); outcome.jumps()) return outcome;
    }
    if (command.kind == Kind::Simple) {
      return conclude(shell, command,
                      run_simple_command(shell, command.as<parser::SimpleCommand>(), then));
    }
    require_stack(shell);
    const std::optional<Outcome> outcome =
        command.redirections.empty() || command.kind == Kind::Subshell
            ? run_compound(shell, command, then)
            : run_redirected(shell, command, then);
    if (!outcome || has_own_status(command.kind))
      return conclude(shell, command, outcome.value_or(kFailure));
    shell.status = outcome->status;
    return *outcome;
  } catch (const Error& error) {
    return shell.abort(error);
  }
}

void execute_and_exit(Shell& shell, const Command& command) {
  exit_shell(shell, execute(shell, command, Then::Exit).status);
}

}  // namespace lb::shell
