#pragma once

#include "daemons/sim/outcome.hpp"

namespace lb::daemons::sim {

// Why the scenario cannot be simulated under that policy, or "".
std::string flaw_in(const Scenario& scenario, PolicyKind policy);
// A discrete-event simulation in which every origin runs the scheduler of lbsm. Throws
// std::runtime_error.
Outcome simulate(const Scenario& scenario, PolicyKind policy, uint64_t seed);

}  // namespace lb::daemons::sim
