// Reading the send and receive files, and checking their names against this machine.
#pragma once

#include <unistd.h>

#include "daemons/config/receive_config.hpp"
#include "daemons/config/send_config.hpp"
#include "daemons/config/task_config.hpp"

namespace lb::daemons {

// A file that cannot be used gives the config that allows nothing, and the reason.
template <class Config>
struct Loaded {
  Config config;
  std::string problem;
  std::string path;
  std::string text;
};

// A dangling link, or a file that cannot be looked at, is there all the same.
bool is_absent(const std::string& path);
// The file must belong to root or to `owner`.
Loaded<SendConfig> load_send_config(const std::string& path, uid_t owner = ::geteuid());
Loaded<ReceiveConfig> load_receive_config(const std::string& path, uid_t owner = ::geteuid());
Loaded<TaskConfig> load_task_config(const std::string& path, uid_t owner = ::geteuid());
// Rules that are sound, but look like slips.
std::vector<std::string> doubts_about(const ReceiveConfig& config);
std::vector<std::string> doubts_about(const SendConfig& config);
// For a file of any kind, or an lbrc: what is wrong with it, or "".
std::string config_problem(const std::string& path, uid_t owner);

}  // namespace lb::daemons
