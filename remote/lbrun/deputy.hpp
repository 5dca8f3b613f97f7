#pragma once

#include <poll.h>

#include "remote/stand_in/group_sentinel.hpp"

namespace lb::remote {

// Lets this process pass for a command that its children run, one after the other: signals go on to
// the child, and it stops when the child stops.
class Deputy {
 public:
  Deputy() = default;
  Deputy(const Deputy&) = delete;
  Deputy& operator=(const Deputy&) = delete;
  ~Deputy() { std::signal(SIGCHLD, on_child_); }

  // True in the child, whose signals are as this process's were. Throws std::system_error.
  bool fork();
  // Waits for a signal, that event or that time. Gives the wait status once the child has ended.
  std::optional<int> attend(pollfd event = {-1}, int milliseconds = -1);
  void signal_child(int signal);
  bool child_was_sent(int signal) const;
  // The signal by which someone has asked the child to end, or 0.
  int interruption() const;

 private:
  void pass_on_signals(bool even_the_groups);

  // A child leaves no status while this is ignored.
  sighandler_t on_child_ = std::signal(SIGCHLD, SIG_DFL);
  StandInSignals signals_;
  pid_t child_ = 0;
  uint64_t sent_ = 0;
};

// With that wait status, once no Deputy is left.
[[noreturn]] void end_as(int status);

}  // namespace lb::remote
