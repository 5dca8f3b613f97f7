#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace lb::shell {

// Keeps a loop from running far ahead of its background jobs: its forks would starve the sending on
// a small origin, and fill the process table on any. A job waits in its own process, so those that
// do are counted in memory that all share.
class Pacer {
 public:
  Pacer() = default;
  Pacer(const Pacer&) = delete;
  ~Pacer();

  // In the job's process, before and after it waits for its turn.
  void note_waiting(bool waits) const;
  // Before each background job. Tells whether a batch of jobs that wait is about to begin.
  bool keep_pace(size_t running_jobs, uint64_t sending_ms);

 private:
  using Clock = std::chrono::steady_clock;
  struct Counts {
    std::atomic<uint32_t> arrivals;
    std::atomic<int32_t> waiting;
  };

  Counts* counts_ = nullptr;
  uint32_t arrivals_seen_ = 0;
  size_t jobs_to_pace_ = 0;
  size_t in_batch_ = 0;
  Clock::time_point batch_began_;
};

}  // namespace lb::shell
