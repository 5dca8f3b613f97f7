// The origin's half of the file check: what a command would touch, and what is seen there.
#pragma once

#include "remote/files/notes.hpp"
#include "remote/wire/request.hpp"

namespace lb::remote {

// No value if the working directory has no name any more. A pinned command may also run in the
// receiver's own copy of a system folder.
std::optional<wire::FileClaim> claim_directory(bool pinned);

// Fills in the task's claims and system. Returns the reason why no other machine could run it
// with the same result, or "". `inputs` are further files that it will read.
std::string claim_files(wire::TaskRequest& task, const std::string& directory,
                        std::span<const std::string> inputs, const Notes& notes);

}  // namespace lb::remote
