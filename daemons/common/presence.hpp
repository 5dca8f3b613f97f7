// Which of a machine's processes are running, and what is wrong with the machine.
#pragma once

#include <sys/types.h>

#include <vector>

#include "base/fd.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

// In the order in which they are started.
constexpr std::string_view kDaemons[] = {"lbnet", "lblim", "lbtim", "lbrm", "lbsm"};

// Held for as long as the daemon runs, so that a stale process id is never believed. Throws if
// another has it.
Fd take_daemon_lock(const remote::MachineDir& dir, std::string_view daemon);
std::optional<pid_t> running_daemon(const remote::MachineDir& dir, std::string_view daemon);
// They outlive the lbrm that made them.
std::vector<pid_t> running_keepers(const remote::MachineDir& dir);
std::vector<std::string> machine_problems(const remote::MachineDir& dir);

}  // namespace lb::daemons
