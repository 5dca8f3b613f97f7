// What a task is expected to need, whether or not its like has been seen.
#pragma once

#include "daemons/policy/costs.hpp"

namespace lb::daemons {

// Less work than this is done here sooner than it is sent.
constexpr double kTooShort = 0.004;

// What a program that nothing is known of reads, or writes, in a second of work.
constexpr double kGuessedBytesPerSecond = 10e6;

// Work is in CPU seconds of a CPU like the origin's.
struct Demand {
  double work = 0;
  double peak_kb = 0;
  uint64_t input_bytes = 0;
  bool guessed = false;     // the program has never been seen to finish
  bool steady = false;      // `work` can be relied on
  double trusted_work = 0;  // up to this much, it is known to be on its way to an end of its own
};

Demand expected_demand(const CostTable& costs, const Profile& profile, bool eligible);

}  // namespace lb::daemons
