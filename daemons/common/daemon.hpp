// What every daemon does around its own work.
#pragma once

#include "daemons/common/event_loop.hpp"
#include "daemons/common/log.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/common/options.hpp"

namespace lb::daemons {

struct Daemon {
  DaemonInfo info;
  DaemonOptions options;
  EventLoop& loop;

  const remote::MachineDir& dir() const { return options.dir; }
  const std::string& machine() const { return options.dir.machine(); }
  Loaded<SendConfig> send_config() const { return machine_send_config(dir(), options.config_file); }
  Loaded<ReceiveConfig> receive_config() const {
    return machine_receive_config(dir(), options.config_file);
  }
  // Calls the action now, and again on every SIGHUP.
  void configure_with(const Action& action) const;
  // For SIGUSR1, which says that only the roster is to be read again.
  void on_new_roster(const Action& action) const;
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
