#pragma once

#include "daemons/config/load.hpp"

namespace lb::daemons {

// What the load managers aggregate: all that is known of some machines, in bounded space.
struct PoolSummary {
  static constexpr size_t kMostCandidates = 4;
  static constexpr size_t kMostAbsent = 1024;

  static PoolSummary of(const std::string& machine, const Load& load,
                        std::vector<std::string> absent);
  void merge(const PoolSummary& other);
  bool operator==(const PoolSummary&) const = default;

  double weight = 0;  // the number of machines
  Load mean;
  Loads candidates;                 // those on which one more task would go fastest
  std::vector<std::string> absent;  // in order: those that their neighbours cannot reach
};

// The section MEAN alone.
void write_mean(wire::Message& message, const PoolSummary& summary);
void write_summary(wire::Message& message, const PoolSummary& summary);
// Throws wire::Error.
PoolSummary read_summary(const wire::Message& message);

}  // namespace lb::daemons
