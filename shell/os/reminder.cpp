#include "shell/os/reminder.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>

namespace lb::shell {
namespace {

constexpr int kNoTimer = -1;
constexpr long kFirstMilliseconds = 10;

// The kernel's own calls are used, since glibc's timer_create() is not promised to a handler.
std::atomic<int> timer = kNoTimer;
std::atomic<long> milliseconds = 0;  // none while the timer stands still

// Fails in a child, which does not inherit the timer.
bool set_timer(long next) {
  milliseconds = next;
  const itimerspec once{{}, {next / 1000, next % 1000 * 1'000'000}};
  return ::syscall(SYS_timer_settime, timer.load(), 0, &once, nullptr) == 0;
}

void remind(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const int error = errno;
  if (info->si_code == SI_TIMER) set_timer(2 * milliseconds);
  errno = error;
}

bool make_timer() {
  struct sigaction action {};
  ::sigaction(SIGURG, nullptr, &action);
  if (action.sa_handler != SIG_DFL && action.sa_sigaction != remind) return false;
  action.sa_sigaction = remind;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(SIGURG, &action, nullptr);
  sigevent event{};
  event.sigev_signo = SIGURG;
  event.sigev_notify = SIGEV_SIGNAL;
  int made = kNoTimer;
  ::syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &made);
  timer = made;
  return made != kNoTimer;
}

}  // namespace

void start_reminders() {
  const int error = errno;
  if (!set_timer(kFirstMilliseconds) && make_timer()) set_timer(kFirstMilliseconds);
  errno = error;
}

void stop_reminders() {
  if (milliseconds != 0) set_timer(0);
}

void end_reminders() { ::syscall(SYS_timer_delete, timer.exchange(kNoTimer)); }

}  // namespace lb::shell
