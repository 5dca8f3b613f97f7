#include "shell/balance/pacer.hpp"

#include <poll.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace lb::shell {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

// A few forks in a row cost less than as many single ones.
constexpr size_t kBatch = 6;
// A job shows only later whether it waits, so this many are taken to be like the last that did.
constexpr size_t kLikeTheLast = 32;
// The queue may drain meanwhile.
constexpr Milliseconds kLongestNap{40};

// Nothing depends on this being short: a shell whose jobs all ran at once would be slowed more.
Milliseconds time_for_each(double waiting, double sending_ms) {
  constexpr double kAmpleQueue = 8;
  constexpr double kAtLeisure = 2;
  constexpr double kLongQueue = 300;
  constexpr double kJobsPerMillisecond = 50;
  return Milliseconds(std::max(sending_ms * std::min(waiting / kAmpleQueue, kAtLeisure),
                               (waiting - kLongQueue) / kJobsPerMillisecond));
}

}  // namespace

Pacer::~Pacer() {
  if (siblings_ != nullptr) ::munmap(siblings_, sizeof *siblings_);
}

bool Pacer::keep_pace(size_t running_jobs, uint64_t sending_ms) {
  if (siblings_ == nullptr) {
    void* memory = ::mmap(nullptr, sizeof *siblings_, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    siblings_ = new (memory) remote::Siblings{};
  }
  if (const uint32_t arrivals = siblings_->arrivals; arrivals != arrivals_seen_) {
    arrivals_seen_ = arrivals;
    jobs_to_pace_ = kLikeTheLast;
  }
  if (jobs_to_pace_ == 0) return false;
  --jobs_to_pace_;
  if (++in_batch_ < kBatch) return false;
  in_batch_ = 0;
  while (true) {
    const double waiting = std::min<double>(siblings_->waiting, static_cast<double>(running_jobs));
    const Milliseconds left = kBatch * time_for_each(waiting, static_cast<double>(sending_ms)) -
                              (Clock::now() - batch_began_);
    const auto nap = static_cast<int>(std::min(left, kLongestNap).count());
    if (nap <= 0 || ::poll(nullptr, 0, nap) < 0) break;
  }
  batch_began_ = Clock::now();
  return true;
}

}  // namespace lb::shell
