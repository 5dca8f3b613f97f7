#pragma once

#include "daemons/policy/migration.hpp"
#include "daemons/policy/published/published.hpp"
#include "daemons/policy/scheduler.hpp"
#include "daemons/sim/scenario.hpp"

namespace lb::daemons::sim {

Instant instant_at(double seconds);
// The link that the scenario gives to this pair.
Link link_between(const Scenario& scenario, size_t one, size_t other);

// A simulated lbsm: the real scheduler, set up for a scenario.
struct Origin {
  Origin(const Scenario& scenario, size_t machine, PolicyKind policy, const Loads& loads);
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;

  // A task's job is named by its number.
  static wire::Query query_for(size_t number, const TaskSpec& task);

  Links links;
  Scheduler scheduler;
  Migration migration;
};

// Which of machines with these percentages of CPU in use would get a task, counting from 0. The
// first is the origin. Throws std::invalid_argument.
size_t choose_by_utilisation(PolicyKind policy, const std::vector<double>& percentages);

}  // namespace lb::daemons::sim
