#include "daemons/lblim/speed.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>

namespace lb::daemons {
namespace {

constexpr int kTrials = 8;
constexpr uint64_t kRounds = 100'000;

double cpu_nanoseconds() {
  timespec used{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) * 1e9 + static_cast<double>(used.tv_nsec);
}

// Each round waits for the last, so a busy sibling thread on the same core changes little.
uint64_t churn(uint64_t state) {
  for (uint64_t round = 0; round < kRounds; ++round) state = (state ^ (state >> 29)) * 0x9e3779b1;
  return state;
}

}  // namespace

double measure_speed() {
  volatile uint64_t state = 1987;
  std::array<double, kTrials> times{};
  for (double& time : times) {
    const double start = cpu_nanoseconds();
    state = churn(state);
    time = cpu_nanoseconds() - start;
  }
  // The second best: an interrupt can only slow a trial, but a coarse clock can flatter one.
  std::ranges::sort(times);
  return kRounds / std::max(times[1], 1.0);
}

}  // namespace lb::daemons
