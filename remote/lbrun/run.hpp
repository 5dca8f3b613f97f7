#pragma once

#include "remote/client/command.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/stand_in/failure.hpp"
#include "remote/stand_in/survey.hpp"

namespace lb::remote {

struct Order {
  Command command;
  std::optional<MachineDir> origin;
  double checkpoint_seconds = 0;  // on average, if it is movable
};

// False if the command is sure to run on this machine.
bool might_move(const Order& order);
// This process becomes the command, or its stand-in.
[[noreturn]] void become(const Order& order, const Caller& caller);
// The same, but a movable command is not moved.
[[noreturn]] void become_once(const Order& order, const Caller& caller, const Plumbing& plumbing);

}  // namespace lb::remote
