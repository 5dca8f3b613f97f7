#pragma once

#include <ctime>
#include <string>

namespace lb::shell {

// As strftime, in the time zone that a value of TZ names, or if that is empty the system's.
std::string format_time(const std::string& format, std::time_t time, const std::string& zone);

}  // namespace lb::shell
