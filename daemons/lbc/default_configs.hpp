// The files that `lbc up` writes if they are absent.
#pragma once

#include <string>

namespace lb::daemons {

std::string default_send_config();
std::string default_receive_config(const std::string& owner);

}  // namespace lb::daemons
