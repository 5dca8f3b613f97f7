#pragma once

#include <functional>

#include "remote/pool/machine_dir.hpp"

namespace lb::remote {

// For background tasks that were waiting when the LBSM went away: they share the origin's slots
// among themselves. Returns true when this one may start, or false as soon as `is_back`.
bool wait_at_gate(const MachineDir& dir, size_t slots, const std::function<bool()>& is_back);

}  // namespace lb::remote
