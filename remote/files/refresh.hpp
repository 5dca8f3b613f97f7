// An NFS client trusts what it has cached of a name for up to a minute. Opening each folder on the
// way, and then the file, makes it ask the server.
#pragma once

#include <span>
#include <string>

#include "remote/wire/request.hpp"

namespace lb::remote {

void refresh_path(const std::string& path);
// The working directory, and whatever the words may name.
void refresh_command(std::span<const std::string> argv);
void refresh_claimed(std::span<const wire::FileClaim> claims);

}  // namespace lb::remote
