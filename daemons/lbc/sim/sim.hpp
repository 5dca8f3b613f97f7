// The forms of `lbc sim`. Each prints for itself, or throws.
#pragma once

#include "daemons/sim/aggregate.hpp"
#include "daemons/sim/outcome.hpp"

namespace lb::daemons {

struct SimOptions {
  uint64_t seed = 1;
  std::string svg;

  std::string file;
  std::vector<std::string> replays;
  std::vector<std::string> policies;

  std::string policy = "default";
  std::string percentages;

  std::string scheme = "symmetric";
  uint64_t bits = 16;
  uint64_t nodes = 0;
  double churn = 0;
};

void show_comparison(const SimOptions& options, bool as_json);
void show_choice(const SimOptions& options, bool as_json);
void show_aggregation(const SimOptions& options, bool as_json);

// Each prints one line.
void print_json(const sim::Scenario& scenario, const std::vector<sim::Outcome>& outcomes,
                uint64_t seed);
void print_json(PolicyKind policy, const std::vector<double>& percentages, size_t chosen);
void print_json(const sim::AggregateSetup& setup, const sim::AggregateResult& result);

}  // namespace lb::daemons
