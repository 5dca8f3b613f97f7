#include "shell/balance/pacer.hpp"

#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace lb::shell {

// A few forks in a row cost less than as many single ones.
constexpr uint64_t kShortestPauseMs = 30;
constexpr uint64_t kMostJobsPaidFor = 16;

Pacer::~Pacer() {
  if (counted_ != nullptr) ::munmap(counted_, sizeof *counted_);
}

void Pacer::count_job() const {
  if (counted_ != nullptr) ++*counted_;
}

bool Pacer::keep_pace(uint64_t pause_ms) {
  if (counted_ == nullptr) {
    void* memory = ::mmap(nullptr, sizeof *counted_, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) counted_ = new (memory) std::atomic<uint64_t>(0);
    return false;
  }
  const uint64_t jobs = *counted_ - paid_for_;
  if (jobs * pause_ms < kShortestPauseMs && jobs < kMostJobsPaidFor) return false;
  paid_for_ += jobs;
  ::poll(nullptr, 0, static_cast<int>(std::min(jobs, kMostJobsPaidFor) * pause_ms));
  return true;
}

}  // namespace lb::shell
