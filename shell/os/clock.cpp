#include "shell/os/clock.hpp"

#include <cstdlib>

namespace lb::shell {

std::string format_time(const std::string& format, std::time_t time, const std::string& zone) {
  if (zone.empty()) {
    ::unsetenv("TZ");
  } else {
    ::setenv("TZ", zone.c_str(), 1);
  }
  ::tzset();
  std::tm parts{};
  ::localtime_r(&time, &parts);
  std::string text(format.size() * 16 + 128, '\0');
  text.resize(std::strftime(text.data(), text.size(), format.c_str(), &parts));
  return text;
}

}  // namespace lb::shell
