// Starting, stopping and signalling the daemons of the machine that lbc runs on. These throw.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/message.hpp"
#include "remote/wire/socket.hpp"

namespace lb::daemons {

using Components = std::vector<std::string>;

Components all_components();
// Those that run already are left alone. `file` is for -f.
void start_components(const remote::MachineDir& dir, const Components& names,
                      const std::string& file = "");
void stop_components(const remote::MachineDir& dir, const Components& names);
// Stops them, and forgets their -f.
void retire_components(const remote::MachineDir& dir, const Components& names);
// Returns when each has read its files.
void reload_components(const remote::MachineDir& dir, const Components& names);
// One with a bad file keeps its old rules, and reads only the roster. The reply says so.
void reload_where_sound(const remote::MachineDir& dir, const Components& names,
                        wire::Message& reply);
// Each process gets a while to end by itself, and then no choice.
void see_off(const std::vector<pid_t>& pids);

bool await(wire::Milliseconds limit, const std::function<bool()>& condition);

}  // namespace lb::daemons
