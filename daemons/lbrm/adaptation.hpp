#pragma once

#include "daemons/policy/acceptance.hpp"

namespace lb::daemons {

// Makes an accepted task into what is to run on this machine.
void adapt(wire::TaskRequest& task, const Decision& decision, const std::string& machine);

}  // namespace lb::daemons
