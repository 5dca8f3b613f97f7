#pragma once

#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

// The pool's send and receive files, if they are absent.
void write_default_configs(const remote::MachineDir& dir);

}  // namespace lb::daemons
