// The files that `lbc up` and `lbc site` write if they are absent.
#pragma once

#include <string>

namespace lb::daemons {

std::string default_send_config();
std::string default_receive_config(const std::string& owner);
std::string default_site_receive_config();

}  // namespace lb::daemons
