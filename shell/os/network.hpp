#pragma once

#include <string>
#include <string_view>

#include "base/fd.hpp"

namespace lb::shell {

// Bash's /dev/tcp/HOST/PORT and /dev/udp/HOST/PORT.
bool is_network_path(std::string_view path);
// None, with errno set, if there can be no connection.
Fd connect_to(const std::string& path);

}  // namespace lb::shell
