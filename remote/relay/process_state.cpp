#include "remote/relay/process_state.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace lb::remote {

constexpr int kLastSignal = 64;

wire::ProcessState capture_process_state() {
  wire::ProcessState state;
  state.umask = ::umask(0);
  ::umask(state.umask);
  state.niceness = ::getpriority(PRIO_PROCESS, 0);
  state.leads_group = ::getpgrp() == ::getpid();
  sigset_t blocked;
  ::sigprocmask(SIG_BLOCK, nullptr, &blocked);
  for (int signal = 1; signal <= kLastSignal; ++signal) {
    struct sigaction action {};
    if (::sigaction(signal, nullptr, &action) != 0) continue;
    if (action.sa_handler == SIG_IGN) state.ignored_signals |= signal_bit(signal);
    if (::sigismember(&blocked, signal) == 1) state.blocked_signals |= signal_bit(signal);
  }
  for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
    rlimit limit{};
    if (::getrlimit(resource, &limit) == 0)
      state.limits.push_back({resource, limit.rlim_cur, limit.rlim_max});
  }
  return state;
}

void assume_process_state(const wire::ProcessState& state, uint64_t unknown) {
  ::umask(state.umask);
  // An owner who started the daemons at a low priority meant it for the tasks too.
  if (const int own = ::getpriority(PRIO_PROCESS, 0); own <= 0 || state.niceness > own)
    ::setpriority(PRIO_PROCESS, 0, state.niceness);
  for (const wire::Limit& wanted : state.limits) {
    rlimit limit{};
    if (::getrlimit(wanted.resource, &limit) != 0 ||
        (limit.rlim_cur == wanted.soft && limit.rlim_max == wanted.hard))
      continue;
    limit.rlim_max = std::min<rlim_t>(limit.rlim_max, wanted.hard);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, wanted.soft);
    ::setrlimit(wanted.resource, &limit);
  }
  sigset_t blocked;
  ::sigemptyset(&blocked);
  for (int signal = 1; signal <= kLastSignal; ++signal) {
    if (((unknown | state.ignored_signals) & signal_bit(signal)) != 0)
      std::signal(signal, (state.ignored_signals & signal_bit(signal)) != 0 ? SIG_IGN : SIG_DFL);
    if ((state.blocked_signals & signal_bit(signal)) != 0) ::sigaddset(&blocked, signal);
  }
  ::sigprocmask(SIG_SETMASK, &blocked, nullptr);
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace lb::remote
