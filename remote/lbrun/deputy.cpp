#include "remote/lbrun/deputy.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <system_error>

#include "remote/relay/process_state.hpp"
#include "remote/stand_in/stand_in.hpp"

namespace lb::remote {

bool Deputy::fork() {
  const pid_t parent = ::getpid();
  sent_ = 0;
  child_ = ::fork();
  if (child_ < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
  if (child_ > 0) {
    // The child was not yet in the group when these came.
    pass_on_signals(true);
    return false;
  }
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(kStatusLost);
  std::signal(SIGCHLD, on_child_);
  signals_.queue.unblock();
  return true;
}

std::optional<int> Deputy::attend(pollfd event, int milliseconds) {
  int status = 0;
  // The SIGCHLD of a child that ended at once may have been taken already.
  if (::waitpid(child_, &status, WNOHANG | WUNTRACED) != child_) {
    pollfd set[] = {{signals_.queue.fd(), POLLIN, 0}, event};
    ::poll(set, std::size(set), milliseconds);
    pass_on_signals(false);
    return std::nullopt;
  }
  if (!WIFSTOPPED(status)) return status;
  suffer(WSTOPSIG(status));
  return std::nullopt;
}

void Deputy::pass_on_signals(bool even_the_groups) {
  while (const auto info = signals_.queue.next()) {
    const int signal = static_cast<int>(info->ssi_signo);
    if (signal == SIGCHLD || signal == SIGIO) continue;
    sent_ |= signal_bit(signal);
    if (!signals_.sentinel.was_sent_to_group(signal) || even_the_groups) ::kill(child_, signal);
  }
}

void Deputy::signal_child(int signal) {
  sent_ |= signal_bit(signal);
  ::kill(child_, signal);
}

bool Deputy::child_was_sent(int signal) const { return (sent_ & signal_bit(signal)) != 0; }

int Deputy::interruption() const {
  const uint64_t heeded = sent_ & ~capture_process_state().ignored_signals;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    if ((heeded & signal_bit(signal)) != 0) return signal;
  }
  return 0;
}

void end_as(int status) {
  if (WIFSIGNALED(status)) suffer(WTERMSIG(status));
  ::_exit(WEXITSTATUS(status));
}

}  // namespace lb::remote
