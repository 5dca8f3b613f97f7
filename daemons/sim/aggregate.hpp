// One round of load aggregation, simulated as in Schneider's chapter 8.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "daemons/config/scheme.hpp"

namespace lb::daemons::sim {

constexpr int kMostRingBits = 32;
constexpr size_t kMostRingNodes = size_t{1} << 18;

struct AggregateSetup {
  Scheme scheme = Scheme::kSymmetric;
  int bits = 16;
  size_t nodes = 0;
  double churn_percent = 0;  // of the nodes are replaced in the course of the round
  uint64_t seed = 1;
};

struct AggregateResult {
  uint64_t messages = 0;
  uint64_t hops = 0;
  std::vector<double> sd_by_cycle;
  // At the end. Loads are uniform from 0 to 100.
  double true_mean = 0;
  double mean_estimate = 0;
};

// Throws std::invalid_argument.
AggregateResult simulate_aggregation(const AggregateSetup& setup);

}  // namespace lb::daemons::sim
