#include "daemons/common/log.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "base/words.hpp"

namespace lb::daemons {

void start_log(const std::string& name) {
  spdlog::set_default_logger(spdlog::stderr_logger_st(name));
}
void log_info(std::string_view text) { spdlog::info(printable(text)); }
void log_warning(std::string_view text) { spdlog::warn(printable(text)); }

}  // namespace lb::daemons
