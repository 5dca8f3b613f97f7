// A daemon logs to its standard error, which lbc points at a file.
#pragma once

#include <string>
#include <string_view>

namespace lb::daemons {

void start_log(const std::string& name);
void log_info(std::string_view text);
void log_warning(std::string_view text);

}  // namespace lb::daemons
