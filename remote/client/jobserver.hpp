// GNU make counts its job slots as bytes in a pipe, which MAKEFLAGS names. Processes on two
// machines could both take the same byte, and a named pipe does not reach across machines at all.
#pragma once

#include "remote/client/command.hpp"

namespace lb::remote {

// Whether the command may take slots, and so has to stay with the make that runs it.
bool shares_job_slots(const Command& command);
// For one that is sent away by name all the same. A make there then counts slots of its own.
std::vector<std::string> without_jobserver(std::vector<std::string> environment);

}  // namespace lb::remote
