#include "daemons/common/daemon.hpp"

#include <csignal>

#include "base/descriptors.hpp"
#include "daemons/common/presence.hpp"
#include "remote/relay/process_state.hpp"

namespace lb::daemons {
namespace {

// Nothing of whoever started the daemon may stay in its hands: a pipe would never reach its end.
void detach() {
  close_all_but({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
  ::setsid();
  remote::assume_process_state(
      {.umask = 077, .ignored_signals = remote::signal_bit(SIGPIPE) | remote::signal_bit(SIGHUP)});
  remote::raise_descriptor_limit();
  if (::chdir("/") != 0) log_warning("cannot change to /");
}

}  // namespace

void Daemon::configure_with(const Action& action) const {
  loop.on_signal(SIGHUP, action);
  action();
}

int daemon_main(int argc, char** argv, const DaemonInfo& info, void (*serve)(const Daemon&)) {
  const DaemonOptions options = parse_daemon_options(argc, argv, info);
  start_log(info.name);
  detach();
  try {
    const Fd lock = take_daemon_lock(options.dir, info.name);
    EventLoop loop;
    for (const int signal : {SIGTERM, SIGINT}) loop.on_signal(signal, [&] { loop.stop(); });
    log_info("starting on " + options.dir.machine());
    serve({info, options, loop});
    ::unlink(options.dir.socket(info.name).c_str());
    log_info("stopped");
    return 0;
  } catch (const std::exception& error) {
    log_warning(error.what());
    return 1;
  }
}

}  // namespace lb::daemons
