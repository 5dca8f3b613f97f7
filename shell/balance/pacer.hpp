#pragma once

#include <chrono>
#include <cstdint>

#include "remote/client/siblings.hpp"

namespace lb::shell {

// Keeps a loop from running far ahead of its background jobs: its forks would starve the sending on
// a small origin, and fill the process table on any.
class Pacer {
 public:
  Pacer() = default;
  Pacer(const Pacer&) = delete;
  ~Pacer();

  // None until a second job has been started beside the first.
  remote::Siblings* siblings() const { return siblings_; }
  // Before each background job. Tells whether a batch of jobs that wait is about to begin.
  bool keep_pace(size_t running_jobs, uint64_t sending_ms);

 private:
  using Clock = std::chrono::steady_clock;

  remote::Siblings* siblings_ = nullptr;
  uint32_t arrivals_seen_ = 0;
  size_t jobs_to_pace_ = 0;
  size_t in_batch_ = 0;
  Clock::time_point batch_began_;
};

}  // namespace lb::shell
