#pragma once

#include "remote/client/command.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/relay/failure.hpp"

namespace lb::remote {

struct Order {
  Command command;
  std::optional<MachineDir> origin;
};

// False if the command is sure to run on this machine.
bool might_move(const Order& order);
// This process becomes the command, or its stand-in.
[[noreturn]] void become(const Order& order, const Caller& caller);

}  // namespace lb::remote
