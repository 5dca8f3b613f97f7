#pragma once

#include <string>

#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

struct DaemonInfo {
  std::string name;
  std::string purpose;
  std::string_view config;  // the name of the file that it reads, if any
};

struct DaemonOptions {
  remote::MachineDir dir;
  std::string config_file;  // from -f
  bool only_by_lbrc = false;
};

// Ends the process after --help, --version or a mistake.
DaemonOptions parse_daemon_options(int argc, char** argv, const DaemonInfo& info);

}  // namespace lb::daemons
