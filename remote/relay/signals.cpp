#include "remote/relay/signals.hpp"

#include <sys/prctl.h>

namespace lb::remote {
namespace {

sigset_t every_signal() {
  sigset_t set;
  ::sigfillset(&set);
  return set;
}

void unblock_briefly(const sigset_t& mask) {
  sigset_t blocked;
  ::sigprocmask(SIG_SETMASK, &mask, &blocked);
  ::sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

}  // namespace

SignalQueue::SignalQueue() {
  const sigset_t all = every_signal();
  ::sigprocmask(SIG_SETMASK, &all, &before_);
  fd_.reset(::signalfd(-1, &all, SFD_NONBLOCK | SFD_CLOEXEC));
}

void SignalQueue::unblock() const { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

std::optional<signalfd_siginfo> SignalQueue::next() {
  signalfd_siginfo info{};
  if (::read(fd(), &info, sizeof info) != sizeof info) return std::nullopt;
  return info;
}

void SignalQueue::let_through() { unblock_briefly(before_); }

void suffer(int signal) {
  // The core that matters is the task's; this process's would overwrite it.
  ::prctl(PR_SET_DUMPABLE, 0);
  std::signal(signal, SIG_DFL);
  ::kill(::getpid(), signal);
  sigset_t others = every_signal();
  ::sigdelset(&others, signal);
  unblock_briefly(others);
  ::prctl(PR_SET_DUMPABLE, 1);
}

}  // namespace lb::remote
