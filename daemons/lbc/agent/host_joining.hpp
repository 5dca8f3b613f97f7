// The steps by which a machine joins a personal pool, and leaves it. host_agent.hpp has the orders.
#pragma once

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

// Starts lbnet. Replies with PORT port host-name, ADDR address..., and SEES 0|1 for PROB.
void listen_step(const remote::MachineDir& dir, const wire::Message& orders, wire::Message& reply);
// Starts the rest.
void up_step(const remote::MachineDir& dir, const wire::Message& orders, wire::Message& reply);
// Waits until each PEER is usable. Replies with MISS, and a line MACHINE REASON for each that is
// not.
void meet_step(const remote::MachineDir& dir, const wire::Message& orders, wire::Message& reply);
void down_step(const remote::MachineDir& dir);

}  // namespace lb::daemons
