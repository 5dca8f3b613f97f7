#pragma once

#include "daemons/config/load.hpp"

namespace lb::daemons {

constexpr std::string_view kReceiveFile = "lb.config.receive";

// Minutes after midnight. Both ends count, and the end may be on the next day.
struct TimeRange {
  int start = 0;
  int end = 0;

  bool holds(int minute) const {
    return start <= end ? minute >= start && minute <= end : minute >= start || minute <= end;
  }
};

// A MACHINE line and the rules under it.
struct RuleGroup {
  std::vector<std::string> machines;
  std::map<std::string, Place, std::less<>> places;  // of each keyword's first line
  std::vector<Name> users;
  std::vector<Name> not_users;
  std::vector<TimeRange> times;
  std::vector<Name> local_groups;
  std::vector<LoadRange> total_load;
  std::vector<LoadRange> remote_load;
  std::vector<Name> commands;
  std::vector<Name> not_commands;
  std::optional<Name> shared_account;  // of ACCOUNT or GUESTACCOUNT
  std::vector<ConfigLine> lines;

  bool has(std::string_view keyword) const { return places.contains(keyword); }
};

// As it is made, it accepts nothing.
struct ReceiveConfig {
  std::vector<RuleGroup> groups;
  Place end;

  // The group that names the machine, else the one with "*".
  const RuleGroup* group_for(const std::string& machine) const;
};

// "hhmm" as minutes after midnight.
std::optional<int> to_minute(std::string_view hhmm);
// Throws ConfigError.
ReceiveConfig parse_receive_config(std::string_view text, const std::string& file);

}  // namespace lb::daemons
