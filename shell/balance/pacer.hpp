#pragma once

#include <atomic>
#include <cstdint>

namespace lb::shell {

// Slows a loop of background jobs that ask for placement, by as much as the LBSM has posted. Such a
// job is only known for one in its own process, so they are counted in memory that all share.
class Pacer {
 public:
  Pacer() = default;
  Pacer(const Pacer&) = delete;
  ~Pacer();

  // In whichever process places it.
  void count_job() const;
  // Before each further background job. Tells whether it has paused.
  bool keep_pace(uint64_t pause_ms);

 private:
  std::atomic<uint64_t>* counted_ = nullptr;
  uint64_t paid_for_ = 0;
};

}  // namespace lb::shell
