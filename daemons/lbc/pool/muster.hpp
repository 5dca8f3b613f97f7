#pragma once

#include "daemons/config/roster.hpp"
#include "daemons/lbc/commands.hpp"

namespace lb::daemons {

// Starts what is missing on every machine of the roster, and stores it. A new machine that does not
// get as far as listening is left out. Returns the machines that are usable.
std::vector<std::string> muster(const std::string& pool, Roster roster, uint16_t wished_port,
                                Result& result);
// Orders that put the roster in place, since the pool's folder may not be shared.
wire::Message roster_orders(const Roster& roster);
// A pool of which nothing runs here any more, as after a reboot, does not bind the next one.
bool is_alive(const std::string& pool);

}  // namespace lb::daemons
