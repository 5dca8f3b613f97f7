#pragma once

#include "daemons/config/send_config.hpp"
#include "daemons/sim/plot.hpp"
#include "daemons/sim/scenario.hpp"

namespace lb::daemons::sim {

// What became of one task.
struct Fate {
  double started = kNever;
  double ended = kNever;
  size_t machine = 0;  // the last that it ran on
  size_t moves = 0;
};

// Times are in seconds.
struct Outcome {
  PolicyKind policy = PolicyKind::kDefault;
  size_t finished = 0;
  double makespan = 0;       // from the first arrival to the last end, or to UNTIL
  double throughput = 0;     // finished tasks a second
  double mean_wait = 0;      // from arrival to start, of those that started
  double mean_response = 0;  // from arrival to end, of those that finished
  double p95_response = 0;
  size_t moves = 0;
  std::vector<size_t> tasks_by_machine;
  Series progress;  // finished tasks over time
};

Outcome outcome_of(const Scenario& scenario, PolicyKind policy, const std::vector<Fate>& fates);
// All the work over all the capacity.
double ideal_seconds(const Scenario& scenario);

}  // namespace lb::daemons::sim
