// lbrc: which components a machine runs, and where their programs and files are.
#pragma once

#include <map>

#include "daemons/config/config_text.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

constexpr std::string_view kLbrcFile = "lbrc";
// In a machine's folder: without an lbrc, it only receives.
constexpr std::string_view kReceiverMarker = "receiver";
// In the order in which they are started.
constexpr std::string_view kDaemons[] = {"lbnet", "lblim", "lbtim", "lbrm", "lbsm"};

struct Lbrc {
  std::vector<std::string> components{std::begin(kDaemons), std::end(kDaemons)};
  std::map<std::string, std::string> programs;
  std::string send_file;
  std::string receive_file;
  size_t tasks_per_user = 0;  // 0 for the default

  bool runs(std::string_view component) const { return contains(components, component); }
};

// Also under the paper's names, LIM and TIM, in any case. Empty if there is no such component.
std::string component_named(std::string_view word);

bool is_lbrc_keyword(std::string_view keyword);

// These throw ConfigError.
Lbrc parse_lbrc(std::string_view text, const std::string& file);
// The defaults, if the machine has none.
Lbrc load_lbrc(const remote::MachineDir& dir);

}  // namespace lb::daemons
