// What every daemon does around its own work.
#pragma once

#include "daemons/common/event_loop.hpp"
#include "daemons/common/log.hpp"
#include "daemons/common/options.hpp"

namespace lb::daemons {

struct Daemon {
  DaemonInfo info;
  DaemonOptions options;
  EventLoop& loop;

  const remote::MachineDir& dir() const { return options.dir; }
  const std::string& machine() const { return options.dir.machine(); }
  // Looked for afresh each time, since a machine's own file may have come or gone.
  std::string config_path() const {
    return options.config_file.empty() ? dir().config(info.config) : options.config_file;
  }
  // Calls the action now, and again on every SIGHUP.
  void configure_with(const Action& action) const;
};

// Takes the daemon's lock, and calls `serve`, which runs the loop until SIGTERM or SIGINT stops it.
int daemon_main(int argc, char** argv, const DaemonInfo& info, void (*serve)(const Daemon&));

template <class Service>
int run_daemon(int argc, char** argv, const DaemonInfo& info) {
  return daemon_main(argc, argv, info, [](const Daemon& daemon) {
    Service service(daemon);
    daemon.loop.run();
  });
}

}  // namespace lb::daemons
