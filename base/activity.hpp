// Watches whether a task is working or only waiting, without its help.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>

namespace lb {

// Of a process and its descendants together.
struct Activity {
  bool awake = true;  // it wants a CPU, or the disk
  uint64_t cpu_us = 0;
  uint64_t memory_kb = 0;
};

Activity activity_of(pid_t family);

// Looks soon, since most tasks that sleep do so at once, and from then on seldom.
class ActivityProbe {
 public:
  using Clock = std::chrono::steady_clock;

  explicit ActivityProbe(pid_t family, Clock::duration likely_awake_for = {});

  Clock::time_point due() const { return due_; }
  // Does nothing before it is due. Gives a value when the task has fallen asleep or woken, or has
  // changed its pace, and now and then while it works.
  std::optional<Activity> look();
  bool has_slept() const { return has_slept_; }
  // As of the last look.
  const Activity& seen() const { return seen_; }
  Clock::time_point seen_at() const { return seen_at_; }

 private:
  pid_t family_;
  Activity seen_;
  bool asleep_ = false;
  bool has_slept_ = false;
  double told_rate_ = 0;  // in CPUs
  Clock::time_point seen_at_ = Clock::now();
  Clock::time_point changed_at_ = seen_at_;
  Clock::time_point told_at_ = seen_at_;
  Clock::time_point due_;
};

}  // namespace lb
