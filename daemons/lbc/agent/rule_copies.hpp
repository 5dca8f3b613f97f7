// Where a host does not share the pool's folder, lbc keeps its config files like those that the
// user edits. A file that someone has written on the host itself is never touched.
#pragma once

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

// Adds RULE, with a line for each file that could apply to the machine: NAME CONTENTS, or only NAME
// if there is no such file, or NAME % PROBLEM if it cannot be used.
void offer_rules(const remote::MachineDir& dir, wire::Message& orders);
// On the host. Adds a NOTE line to the reply for each file that stays different.
void adopt_rules(const remote::MachineDir& dir, const wire::Message& orders, wire::Message& reply);

}  // namespace lb::daemons
