// What the send file forbids to leave. lbnet enforces it, and lbsm plans by it.
#pragma once

#include "daemons/config/send_config.hpp"
#include "daemons/policy/acceptance.hpp"

namespace lb::daemons {

// Each gives the reason, or "".
std::string user_must_stay(const SendConfig& config, const std::string& user);
std::string task_must_stay(const SendConfig& config, const wire::TaskRequest& task,
                           const std::string& directory, const FindProgram& find_program);

}  // namespace lb::daemons
