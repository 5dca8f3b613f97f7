#include "shell/state/job.hpp"

#include <sys/wait.h>

#include <algorithm>

#include "shell/os/signals.hpp"
#include "shell/state/outcome.hpp"

namespace lb::shell {

int Job::Process::status() const {
  if (WIFSTOPPED(wait_status)) return kSignalled + WSTOPSIG(wait_status);
  return WIFSIGNALED(wait_status) ? kSignalled + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Job::State Job::state() const {
  State state = State::Done;
  for (const Process& process : processes) state = std::min(state, process.state);
  return state;
}

const Job::Process& Job::deciding_process() const {
  const bool stopped = state() == State::Stopped;
  for (auto process = processes.rbegin(); process != processes.rend(); ++process) {
    if (stopped ? process->state == State::Stopped : !pipefail || process->wait_status != 0) {
      return *process;
    }
  }
  return processes.back();
}

std::string Job::describe_state() const {
  if (state() == State::Running) return "Running";
  const int wait_status = deciding_process().wait_status;
  if (WIFSTOPPED(wait_status)) {
    const int signal = WSTOPSIG(wait_status);
    return signal == SIGTSTP ? "Stopped" : "Stopped (SIG" + signal_name(signal) + ")";
  }
  if (WIFSIGNALED(wait_status)) {
    return ::strsignal(WTERMSIG(wait_status)) +
           std::string(WCOREDUMP(wait_status) ? " (core dumped)" : "");
  }
  return wait_status == 0 ? "Done" : "Done(" + std::to_string(WEXITSTATUS(wait_status)) + ")";
}

bool Job::record(pid_t pid, int wait_status) {
  for (Process& process : processes) {
    if (process.pid != pid || process.state == State::Done) continue;
    if (WIFCONTINUED(wait_status)) {
      process.state = State::Running;
    } else {
      process.state = WIFSTOPPED(wait_status) ? State::Stopped : State::Done;
      process.wait_status = wait_status;
    }
    return true;
  }
  return false;
}

bool Job::send(int signal) const {
  errno = ESRCH;
  if (state() == State::Done) return false;  // its ids may be somebody else's by now
  if (group != 0) return ::kill(-group, signal) == 0;
  bool sent = false;
  for (const Process& process : processes) {
    if (process.state != State::Done) sent |= ::kill(process.pid, signal) == 0;
  }
  return sent;
}

void Job::resume() {
  send(SIGCONT);
  for (Process& process : processes) {
    if (process.state == State::Stopped) process.state = State::Running;
  }
  changed = false;
}

}  // namespace lb::shell
