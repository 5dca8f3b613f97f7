#pragma once

#include <functional>

#include "remote/pool/machine_dir.hpp"

namespace lb::remote {

// For background tasks that were waiting when the LBSM went away. They line up at a lock, and the
// first in line starts when there is a CPU for it. Returns true then, or false as soon as
// `is_back`.
bool wait_at_gate(const MachineDir& dir, const std::function<bool()>& is_back);

}  // namespace lb::remote
