// Slurm ends a step's processes when the step ends. So on each node one `lbc node` stays for the
// length of the job, takes the steps of `lbc host` in its place, and is the daemons' parent.
#pragma once

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

// Drains the node that many seconds before the job's time limit; below 0, it chooses for itself.
int run_node_agent(const std::string& pool, int drain_seconds);
// As run_host_step().
wire::Message step_through_agent(const remote::MachineDir& dir, const std::string& node,
                                 const std::string& step, wire::Message orders);

}  // namespace lb::daemons
