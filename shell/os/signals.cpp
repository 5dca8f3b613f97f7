#include "shell/os/signals.hpp"

#include <poll.h>
#include <strings.h>
#include <unistd.h>

#include <bit>
#include <cstring>

#include "shell/os/numbers.hpp"
#include "shell/os/reminder.hpp"

namespace lb::shell {

volatile sig_atomic_t any_signal_pending = 0;

namespace {

volatile sig_atomic_t pending_signals[NSIG];

void note_signal(int signal) {
  set_pending(signal, true);
  start_reminders();
}

void wake_up(int /*signal*/) {}

sigset_t system_set(SignalSet signals) {
  sigset_t set;
  ::sigfillset(&set);
  if (signals == kAllSignals) return set;
  ::sigemptyset(&set);
  for (; signals != 0; signals &= signals - 1) ::sigaddset(&set, std::countr_zero(signals) + 1);
  return set;
}

}  // namespace

void set_disposition(int signal, Disposition disposition) {
  std::optional<SignalBlock> block;
  if (signal == SIGURG) {
    block.emplace();
    end_reminders();
  }
  struct sigaction action {};
  ::sigfillset(&action.sa_mask);
  action.sa_handler = disposition == Disposition::Catch    ? note_signal
                      : disposition == Disposition::Ignore ? SIG_IGN
                                                           : SIG_DFL;
  ::sigaction(signal, &action, nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action {};
  return ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool is_pending(int signal) { return pending_signals[signal] != 0; }

void set_pending(int signal, bool pending) {
  pending_signals[signal] = pending;
  if (pending) any_signal_pending = 1;
}

int first_pending_signal(SignalSet except) {
  if (!any_signal_pending) return 0;
  any_signal_pending = 0;  // before the search, so that a signal that arrives meanwhile is not lost
  for (int signal = 1; signal < NSIG; ++signal) {
    if (is_pending(signal)) {
      any_signal_pending = 1;
      if (!(except & only(signal))) return signal;
    }
  }
  if (!any_signal_pending) {
    stop_reminders();
    if (any_signal_pending) start_reminders();  // one has come just now
  }
  return 0;
}

int take_pending_signal(SignalSet except) {
  const int signal = first_pending_signal(except);
  set_pending(signal, false);
  first_pending_signal();  // ends the reminders if it was the last
  return signal;
}

void forget_pending_signals() {
  while (take_pending_signal() != 0) {
  }
}

bool take_blocked_signal(int signal) {
  const sigset_t wanted = system_set(only(signal));
  const timespec no_time{};
  return ::sigtimedwait(&wanted, nullptr, &no_time) == signal;
}

void die_of(int signal) {
  set_disposition(signal, Disposition::Default);
  ::raise(signal);
  ::_exit(128 + signal);  // the first process of a container is spared
}

std::string signal_name(int signal) {
  if (const char* name = ::sigabbrev_np(signal)) return signal == SIGIO ? "IO" : name;
  if (signal < SIGRTMIN || signal > SIGRTMAX) return "";
  const bool low = signal - SIGRTMIN <= (SIGRTMAX - SIGRTMIN) / 2;
  const int offset = signal - (low ? SIGRTMIN : SIGRTMAX);
  return std::string(low ? "RTMIN" : "RTMAX") + (offset > 0 ? "+" : "") +
         (offset != 0 ? std::to_string(offset) : "");
}

std::optional<int> parse_signal(std::string_view text) {
  if (const auto number = parse_count(text)) {
    return *number < NSIG ? std::optional<int>(*number) : std::nullopt;
  }
  std::string name(text);
  if (::strncasecmp(name.c_str(), "SIG", 3) == 0) name.erase(0, 3);
  if (::strcasecmp(name.c_str(), "POLL") == 0) return SIGPOLL;
  for (int signal = 1; signal < NSIG && !name.empty(); ++signal) {
    if (::strcasecmp(name.c_str(), signal_name(signal).c_str()) == 0) return signal;
  }
  return std::nullopt;
}

SignalBlock::SignalBlock(SignalSet signals) {
  const sigset_t held = system_set(signals);
  ::sigprocmask(SIG_BLOCK, &held, &before_);
}

void SignalBlock::lift() const { ::sigprocmask(SIG_SETMASK, &before_, nullptr); }

bool SignalBlock::await_signal(int fd) const {
  struct sigaction waking {};
  struct sigaction usual {};
  waking.sa_handler = wake_up;
  ::sigaction(SIGCHLD, nullptr, &usual);
  if (usual.sa_handler != note_signal) ::sigaction(SIGCHLD, &waking, nullptr);
  sigset_t mask = before_;
  ::sigdelset(&mask, SIGCHLD);
  pollfd readable{fd, POLLIN, 0};
  const int ready = ::ppoll(&readable, 1, nullptr, &mask);
  if (usual.sa_handler != note_signal) ::sigaction(SIGCHLD, &usual, nullptr);
  return ready > 0;
}

}  // namespace lb::shell
