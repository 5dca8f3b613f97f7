#pragma once

#include <chrono>

#include "daemons/config/load.hpp"

namespace lb::daemons {

constexpr std::string_view kSendFile = "lb.config.send";

// As it is made, it lets nothing leave.
struct SendConfig {
  std::optional<LoadRange> unload;  // always, if there is none
  std::vector<Name> eligible;
  std::vector<std::string> placement;
  std::chrono::minutes update_period{1};
  std::chrono::seconds silence{30};
  std::vector<Name> not_users;
  std::vector<Name> not_commands;

  bool allows(const std::string& machine) const {
    return contains(placement, machine) || contains(placement, "*");
  }
};

// Throws ConfigError.
SendConfig parse_send_config(std::string_view text, const std::string& file);

}  // namespace lb::daemons
