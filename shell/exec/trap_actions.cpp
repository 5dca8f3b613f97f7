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

// Cleans up, and dies of the signal. An interactive shell passes a hang-up on to its jobs.
[[noreturn]] void succumb(Shell& shell, int signal) {
  // Others that came with it must not cut the cleaning short.
  while (take_pending_signal(~shell.traps.ending_signals()) != 0) continue;
  if (signal == SIGHUP && shell.is_prompting()) {
    for (const auto& [number, job] : shell.jobs.all()) {
      if (!job.survives_hangup && job.send(SIGHUP)) job.send(SIGCONT);
    }
  }
  shell.out = Output(shell.traps);
  shell.descriptors.restore(0);
  // The trap may well print before it cleans up.
  shell.traps.set_own(SIGPIPE, Disposition::Catch);
  run_exit_trap(shell, kSignalled + signal);
  die_of(signal);
}

bool is_interrupted_at_prompt(const Shell& shell) {
  return is_pending(SIGINT) && shell.is_prompting() && !shell.traps.action(SIGINT);
}

}  // namespace

Outcome run_pending_traps(Shell& shell, Outcome outcome) {
  if (shell.out.in_place || shell.traps.ending_signal() != 0) {
    heed_signals(shell);
    return outcome;  // the traps are the parent's, and wait for the subshell
  }
  while (const int signal = take_pending_signal(shell.signals_in_hand)) {
    if (const std::string* action = shell.traps.action(signal)) {
      const Override in_hand(shell.signals_in_hand, shell.signals_in_hand | only(signal));
      const Outcome trapped = run_action(shell, *action);
      if (signal == SIGCHLD) set_pending(signal, false);  // or its own children would keep it going
      if (trapped.jumps()) outcome = trapped;
      if (trapped.jump == Jump::Exit) break;
    } else if (shell.traps.ending_signals() & only(signal)) {
      succumb(shell, signal);
    } else if (signal == SIGINT && shell.is_prompting()) {
      outcome = {kSignalled + SIGINT, Jump::Interrupt};
    }
  }
  shell.status = outcome.status;
  return outcome;
}

Outcome run_tracing_trap(Shell& shell, int condition, Outcome outcome) {
  const TracingTraps trap = tracing_trap(condition);
  const bool holds = (shell.frame.traps | shell.inherited_traps()) & trap & ~shell.traps_in_hand;
  const std::string* action = holds ? shell.traps.action(condition) : nullptr;
  if (!action) return outcome;
  const Override not_again(shell.traps_in_hand, shell.traps_in_hand | trap);
  const Outcome trapped = run_action(shell, *action);
  return trapped.jumps() ? trapped : outcome;
}

int interrupting_signal(const Shell& shell) {
  const SignalSet only_for_the_editor = shell.traps.action(SIGWINCH) ? 0 : only(SIGWINCH);
  return first_pending_signal(shell.signals_in_hand | only_for_the_editor);
}

void heed_signals(Shell& shell) {
  if (shell.out.raised_signal != 0) throw interruption(shell.out.raised_signal);
  if (!any_signal_pending) return;
  if (const int signal = shell.traps.ending_signal()) {
    if (shell.out.in_place) throw interruption(signal);
    succumb(shell, signal);
  }
  if (is_interrupted_at_prompt(shell)) throw interruption(SIGINT);
}

bool read_to_end(Shell& shell, int fd, std::string& text) {
  LineReader::Result result;
  do {
    heed_signals(shell);
    result = shell.input.read_rest(text, fd);
  } while (result == LineReader::Result::Interrupted);
  return result == LineReader::Result::End;
}

void exit_shell(Shell& shell, int status) {
  if (const int signal = shell.traps.ending_signal()) succumb(shell, signal);
  status = run_exit_trap(shell, status);
  if (const int signal = shell.traps.ending_signal()) succumb(shell, signal);
  shell.terminal.release();
  ::_exit(status);
}

}  // namespace lb::shell
