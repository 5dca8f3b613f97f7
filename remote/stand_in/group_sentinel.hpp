#pragma once

#include <sys/types.h>

#include <cstdint>

#include "remote/relay/signals.hpp"

namespace lb::remote {

// `kill PID` must reach the task alone, and `kill %1` its children too, but the two look alike to
// the stand-in. So it keeps a child in its process group that blocks every signal: one that is
// pending there as well was sent to the group.
class GroupSentinel {
 public:
  // All signals must be blocked.
  GroupSentinel() { post(); }
  GroupSentinel(const GroupSentinel&) = delete;
  GroupSentinel& operator=(const GroupSentinel&) = delete;
  ~GroupSentinel() { dismiss(); }

  void dismiss();
  // True also when there is no sentinel to ask.
  bool was_sent_to_group(int signal);

 private:
  void post();

  pid_t parent_ = ::getpid();
  pid_t pid_ = 0;
  uint64_t seen_ = 0;
  alignas(16) char stack_[16384];
};

// To be made before a request is sent, since the task may be signalled as soon as it has started.
struct StandInSignals {
  SignalQueue queue;
  GroupSentinel sentinel;
};

}  // namespace lb::remote
