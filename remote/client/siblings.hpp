#pragma once

#include <atomic>
#include <cstdint>

namespace lb::remote {

// What the background jobs of one script know of each other. Each waits in its own process, so this
// is in memory that all share.
struct Siblings {
  std::atomic<uint32_t> arrivals;
  std::atomic<int32_t> waiting;  // one that is killed meanwhile is never counted out
  std::atomic<uint32_t> slots;   // the origin's, once the LBSM has told one of them to wait

  // Besides so many of the caller's own.
  bool have_queue(int own = 0) const { return slots > 0 && waiting > own; }
};

}  // namespace lb::remote
