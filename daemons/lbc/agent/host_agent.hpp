// What `lbc host STEP` does on each machine, at the bidding of the lbc that the user ran.
#pragma once

#include "remote/pool/machine_dir.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

// Orders come as a message on standard input, so that no key is ever on a command line:
//   FILE  lines of NAME CONTENTS, relative to the pool's folder, which may not be shared
//   RULE  the config files; see rule_copies.hpp
//   HOME  the machine and the host name of the user's lbc
//   USER  the user's name, and PROB a file in the user's home directory
//   RECV  the machine only receives, unless it has an lbrc
//   PEER  the machines that should be usable, and HINT that lbsm is to ask them for hints again
//   PART  the components that the step is for, and CONF the file for their -f
// Returns the reply, whose NOTE lines are for the user. That of `check` also has a FLAW line for
// each bad file, and DEAD if none of the components runs. Throws.
wire::Message run_host_step(const remote::MachineDir& dir, const std::string& step,
                            const wire::Message& orders);

// Makes the folder if need be, and sees that nobody else can change what is in it.
void secure_folder(const std::string& path);
// Commands on this host will start from that machine.
void link_host(const remote::MachineDir& dir);

}  // namespace lb::daemons
