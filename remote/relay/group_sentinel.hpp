#pragma once

#include <sys/types.h>

#include <cstdint>

namespace lb::remote {

// `kill PID` must reach the task alone, and `kill %1` its children too, but the two look alike to
// the stand-in. So it keeps a child in its process group that blocks every signal: one that is
// pending there as well was sent to the group.
class GroupSentinel {
 public:
  GroupSentinel() = default;
  GroupSentinel(const GroupSentinel&) = delete;
  GroupSentinel& operator=(const GroupSentinel&) = delete;
  ~GroupSentinel() { dismiss(); }

  bool is_posted() const { return pid_ != 0; }
  // All signals must be blocked.
  void post();
  void dismiss();
  // True also when there is no sentinel to ask.
  bool was_sent_to_group(int signal);

 private:
  pid_t pid_ = 0;
  uint64_t seen_ = 0;
};

}  // namespace lb::remote
