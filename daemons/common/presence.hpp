// Which of a machine's processes are running.
#pragma once

#include <sys/types.h>

#include <vector>

#include "base/fd.hpp"
#include "daemons/config/lbrc.hpp"

namespace lb::daemons {

// Held for as long as the daemon runs, so that a stale process id is never believed. Throws if
// another has it.
Fd take_daemon_lock(const remote::MachineDir& dir, std::string_view daemon);
std::optional<pid_t> running_daemon(const remote::MachineDir& dir, std::string_view daemon);
// Any user can tell this much.
bool is_running(const remote::MachineDir& dir, std::string_view daemon);
// They outlive the lbrm that made them.
std::vector<pid_t> running_keepers(const remote::MachineDir& dir);
// While this file is there, lbrm takes no new tasks.
std::string drain_marker(const remote::MachineDir& dir);

// "running", "stopped", or "off" if lbrc leaves it out.
std::string component_state(const remote::MachineDir& dir, std::string_view daemon);

}  // namespace lb::daemons
