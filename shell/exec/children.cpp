#include "shell/exec/children.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <utility>

#include "shell/exec/balancer.hpp"
#include "shell/exec/external.hpp"
#include "shell/exec/trap_actions.hpp"

namespace lb::shell {
namespace {

constexpr int kStopSignals[] = {SIGTSTP, SIGTTIN, SIGTTOU};

bool gets_own_group(const Shell& shell, Role role) {
  return shell.controls_jobs && role != Role::Substitution;
}

// Parent and child both do this, since neither knows which of them runs first.
void join_group(const Shell& shell, Job& job, pid_t pid, Role role) {
  const bool leads = job.group == 0;
  if (leads) job.group = pid;
  ::setpgid(pid, job.group);
  if (leads && role == Role::Foreground) shell.terminal.give_to(job.group);
}

// Ctrl-C that comes just before a fork misses the child, for which the shell would then wait. So it
// is not held back there: the child either gets it too, or finds that the shell has noted it.
SignalSet shared_with_child(const Shell& shell, Role role) {
  const bool stops_shell = role != Role::Background && !shell.traps.action(SIGINT);
  return stops_shell ? shell.traps.caught_signals() & only(SIGINT) : 0;
}

void detach_from_keyboard(Shell& shell, bool reads_shell_input) {
  shell.traps.ignore_interrupts();
  if (reads_shell_input) move_descriptor(Fd(::open("/dev/null", O_RDONLY)), STDIN_FILENO);
}

void report_death(Shell& shell, const Job& job) {
  const int wait_status = job.deciding_process().wait_status;
  if (!WIFSIGNALED(wait_status) || WTERMSIG(wait_status) == SIGPIPE) return;
  if (WTERMSIG(wait_status) != SIGINT) {
    write_all(STDERR_FILENO, job.describe_state() + '\n');
  } else if (shell.is_prompting() && job.group != 0) {
    set_pending(SIGINT, true);  // Ctrl-C reached only the job, but is meant for the whole line
  }
}

}  // namespace

bool fork_into(Shell& shell, Job& job, Role role) {
  shell.traps.expect_children();
  shell.balancer->before_fork();
  shell.input.share();
  // A signal sent to the child at once must meet the child's dispositions, not the shell's.
  std::optional<SignalBlock> block;
  const SignalSet shared = shared_with_child(shell, role);
  if (shell.traps.caught_signals() != 0 || role == Role::Background) block.emplace(~shared);
  const bool controlled = gets_own_group(shell, role);
  if (controlled && role == Role::Foreground && job.processes.empty())
    job.modes = shell.terminal.modes();
  // The shell has one thread, and is spared the pages that fork() touches for the sake of others.
  const pid_t pid = ::_Fork();
  if (pid < 0) throw system_error("cannot fork", kMisuse);
  if (controlled) join_group(shell, job, pid == 0 ? ::getpid() : pid, role);
  if (pid > 0) {
    // The child left the shell's group before the terminal followed it.
    if (controlled && shared != 0 && is_pending(SIGINT)) ::kill(-job.group, SIGINT);
    job.processes.push_back({pid});
    return false;
  }
  const bool must_not_stop =
      role == Role::Substitution && shell.controls_jobs && shell.options.interactive;
  const bool keeps_input =
      shell.options.as_bash &&
      (shell.has_own_input || shell.descriptors.as_it_was(STDIN_FILENO, 0) != STDIN_FILENO);
  shell.input.forked();
  become_subshell(shell);
  if (shared != 0 && is_pending(SIGINT)) die_of(SIGINT);
  forget_pending_signals();
  // The shell would wait for ever for the output of a stopped substitution.
  for (const int signal : kStopSignals) {
    if (must_not_stop) set_disposition(signal, Disposition::Ignore);
  }
  if (role == Role::Background) {
    shell.beneath_ampersand = true;
    shell.after_ampersand = std::exchange(shell.frame.upcoming, nullptr);
    if (!controlled) detach_from_keyboard(shell, job.processes.empty() && !keeps_input);
  }
  return true;
}

void become_subshell(Shell& shell) {
  shell.in_subshell = true;
  shell.redirects_for_child = false;
  shell.controls_jobs = false;
  shell.frame.loops = 0;
  shell.running_trap.reset();
  shell.signals_in_hand = 0;
  shell.traps_in_hand = 0;
  ++shell.computed.subshells;
  shell.out = Output(shell.traps);
  shell.descriptors.forget(0);  // a saved copy would keep a pipe open
  shell.terminal.forget();
  shell.traps.enter_subshell(shell.inherited_traps());
  shell.computed.random_state = 0;
  shell.jobs.enter_subshell();
}

bool can_spawn(const Shell& shell, Role role) {
  return role != Role::Background && !shell.controls_jobs && !shell.is_prompting();
}

void spawn_into(Shell& shell, Job& job, const std::string& path, Args args,
                char* const* environment, Program::Child child) {
  shell.traps.expect_children();
  shell.input.share();
  child.caught_signals = shell.traps.caught_signals();
  child.shared_signals = shared_with_child(shell, Role::Foreground);
  int error = 0;
  const pid_t pid = Program(path, args, environment, shell.options.posix).spawn(child, error);
  errno = error;
  if (pid < 0) throw system_error("cannot fork", kMisuse);
  job.processes.push_back({pid});
  if (error == 0) return;
  const Output::Diversion as_redirected(shell.out, {.errors = child.errors});
  report_failed_exec(shell, path, args[0], error);
}

bool may_take_over(const Shell& shell, Then then) {
  return then == Then::Exit && !shell.traps.has_actions() && !shell.controls_jobs &&
         !shell.is_prompting();
}

Outcome wait_in_foreground(Shell& shell, Job& job, std::vector<int>* statuses) {
  const auto shell_modes = job.modes;
  {
    const SignalBlock block = hold_interrupt();
    shell.jobs.wait_for(job, shell.traps.ending_signals() & ~only(SIGINT));
  }
  if (job.state() == Job::State::Running) {
    if (shell.is_prompting()) job.send(SIGHUP);
    heed_signals(shell);
  }
  const int status = job.status();
  if (statuses) {
    statuses->clear();
    for (const Job::Process& process : job.processes) statuses->push_back(process.status());
  }
  const bool stopped = job.state() == Job::State::Stopped;
  if (job.group != 0) {
    shell.terminal.take_back();
    if (stopped) job.modes = shell.terminal.modes();
    // A program that ends by itself may mean to leave the modes changed, as stty does.
    if (!WIFEXITED(job.deciding_process().wait_status)) shell.terminal.set_modes(shell_modes);
  }
  if (stopped) {
    Job& listed = job.number == 0 ? shell.jobs.add(job) : job;
    listed.changed = false;
    write_all(STDERR_FILENO,
              '\n' + JobTable::describe(listed, shell.jobs.current_and_previous(), false));
    if (shell.is_prompting() && shell.frame.loops > 0)
      return {status, Jump::Break, static_cast<uint16_t>(shell.frame.loops)};
  } else {
    report_death(shell, job);
    if (job.number != 0) shell.jobs.remove(job);
  }
  return status;
}

void apply_job_control(Shell& shell) {
  const bool on = shell.controls_jobs = shell.options.monitor;
  if (on) {
    shell.terminal.acquire(shell.is_prompting());
  } else {
    shell.terminal.release();
  }
  if (!shell.is_prompting()) return;
  for (const int signal : kStopSignals) {
    shell.traps.set_own(signal, on ? Disposition::Ignore : Disposition::Default);
  }
}

}  // namespace lb::shell
