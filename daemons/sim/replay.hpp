#pragma once

#include "daemons/accounts/record.hpp"
#include "daemons/sim/scenario.hpp"

namespace lb::daemons::sim {

// Adds the tasks that have ended, each arriving when it started. A scenario without machines gets
// those of the records, with one CPU each. Throws std::invalid_argument.
void add_replay(Scenario& scenario, std::vector<TaskRecord> records);

}  // namespace lb::daemons::sim
