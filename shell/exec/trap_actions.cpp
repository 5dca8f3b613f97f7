#include "shell/exec/trap_actions.hpp"

#include "shell/exec/script.hpp"

namespace lb::shell {
namespace {

// The action is a copy, since it may set its own trap.
Outcome run_action(Shell& shell, const std::string action) {
  const Override trap(shell.running_trap, RunningTrap{shell.status, shell.frame.depth + 1});
  const Override status(shell.status, shell.status);
  const Override statuses(shell.computed.pipe_statuses, shell.computed.pipe_statuses);
  const Override last_status(shell.computed.last_status, shell.computed.last_status);
  const Override last_argument(shell.last_argument, shell.last_argument);
  const Override errexit(shell.errexit_ignored, false);
  try {
    return run_text(shell, action);
  } catch (const Error& error) {
    return shell.abort(error);
  }
}

int run_exit_trap(Shell& shell, int status) {
  const std::string* trap = shell.traps.action(kExitCondition);
  if (!trap) return status;
  const std::string action = *trap;
  shell.traps.set(kExitCondition, std::nullopt, false);
  shell.status = status;
  shell.frame.loops = 0;
  const Outcome outcome = run_action(shell, action);
  return outcome.jump == Jump::Exit || outcome.jump == Jump::Abort ? outcome.status : status;
}

// An interactive shell passes a hang-up on to its jobs, and then dies of it.
[[noreturn]] void hang_up(Shell& shell) {
  for (const auto& [number, job] : shell.jobs.all()) {
    if (!job.survives_hangup && job.send(SIGHUP)) job.send(SIGCONT);
  }
  run_exit_trap(shell, kSignalled + SIGHUP);
  set_disposition(SIGHUP, Disposition::Default);
  ::raise(SIGHUP);
  ::_exit(kSignalled + SIGHUP);
}

}  // namespace

Outcome run_pending_traps(Shell& shell, Outcome outcome) {
  if (shell.out.is_capturing())
    return outcome;  // they are the parent's, and wait for the substitution
  while (const int signal = take_pending_signal(shell.signals_in_hand)) {
    if (const std::string* action = shell.traps.action(signal)) {
      const Override in_hand(shell.signals_in_hand, shell.signals_in_hand | only(signal));
      const Outcome trapped = run_action(shell, *action);
      if (signal == SIGCHLD) set_pending(signal, false);  // or its own children would keep it going
      if (trapped.jumps()) outcome = trapped;
      if (trapped.jump == Jump::Exit) break;
    } else if (signal == SIGHUP && shell.dies_of_hangup()) {
      hang_up(shell);
    } else if (signal == SIGINT && shell.is_prompting()) {
      outcome = {kSignalled + SIGINT, Jump::Interrupt};
    }
  }
  shell.status = outcome.status;
  return outcome;
}

Outcome run_error_trap(Shell& shell, Outcome outcome) {
  const std::string* action = shell.frame.traps_errors || shell.options.errtrace
                                  ? shell.traps.action(kErrorCondition)
                                  : nullptr;
  if (!action || shell.in_error_trap) return outcome;
  const Override not_again(shell.in_error_trap, true);
  const Outcome trapped = run_action(shell, *action);
  return trapped.jumps() ? trapped : outcome;
}

int interrupting_signal(const Shell& shell) {
  const SignalSet only_for_the_editor = shell.traps.action(SIGWINCH) ? 0 : only(SIGWINCH);
  return first_pending_signal(shell.signals_in_hand | only_for_the_editor);
}

void exit_shell(Shell& shell, int status) {
  if (shell.dies_of_hangup() && is_pending(SIGHUP)) hang_up(shell);
  status = run_exit_trap(shell, status);
  shell.terminal.release();
  ::_exit(status);
}

}  // namespace lb::shell
