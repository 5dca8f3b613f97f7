#pragma once

#include "base/activity.hpp"
#include "daemons/common/event_loop.hpp"
#include "daemons/policy/costs.hpp"

namespace lb::daemons {

// Follows a task on the origin from outside. It is the shell's own child and has no keeper, so what
// it used can only be pieced together from looks at it.
class LocalTask {
 public:
  struct Handlers {
    std::function<void(const Activity&)> on_activity;
    std::function<void(Ending)> on_end;  // may destroy the LocalTask
  };

  // `process` is from open_process().
  LocalTask(EventLoop& loop, pid_t pid, Fd process, Clock::time_point started, Handlers handlers);

  // Of a task that has ended before anyone looked.
  static Ending unseen(Clock::time_point started);

 private:
  void on_end();
  void look();
  void look_when_due();
  Ending ending() const;

  pid_t pid_;
  int process_;  // which end_ owns
  Clock::time_point started_;
  Handlers handlers_;
  ActivityProbe probe_;
  uint64_t peak_kb_ = 0;
  Watch end_;
  Timer timer_;
};

}  // namespace lb::daemons
