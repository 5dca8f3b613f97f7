#include "daemons/common/daemon.hpp"

#include <csignal>

#include "base/descriptors.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/common/site_folders.hpp"
#include "daemons/config/guarded_files.hpp"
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

void drop_privilege(const std::string& daemon) {
  const Account account = site_account_of(daemon);
  if (account.user != 0 && !become(account)) throw_errno("cannot become " + account.name);
}

// Once the pool's folder has been deleted, nothing could find the daemon to stop it. It tidies
// nothing, since whatever is there by now belongs to a new pool.
void end_if_orphaned(const Fd& lock) {
  struct stat status {};
  if (::fstat(lock.get(), &status) == 0 ? status.st_nlink > 0 : errno != ESTALE) return;
  log_warning("stopped, since its folder has been deleted");
  ::_exit(1);
}

}  // namespace

void Daemon::configure_with(const Action& action) const {
  loop.on_signal(SIGHUP, action);
  action();
}

void Daemon::on_new_roster(const Action& action) const { loop.on_signal(SIGUSR1, action); }

int daemon_main(int argc, char** argv, const DaemonInfo& info, void (*serve)(const Daemon&)) {
  const DaemonOptions options = parse_daemon_options(argc, argv, info);
  // The owner's hours are the machine's, whoever has started the daemon.
  if (options.dir.is_site()) ::unsetenv("TZ");
  start_log(info.name);
  detach();
  try {
    if (options.only_by_lbrc && !is_meant_to_run(options.dir, info.name)) {
      log_info("not starting, since RUN in lbrc leaves it out");
      return 0;
    }
    if (options.dir.is_site()) make_site_folders(options.dir, info.name);
    const Fd lock = take_daemon_lock(options.dir, info.name);
    publish_file_option(options.dir, info.name, options.config_file);
    if (options.dir.is_site()) drop_privilege(info.name);
    EventLoop loop;
    for (const int signal : {SIGTERM, SIGINT}) loop.on_signal(signal, [&] { loop.stop(); });
    Timer orphan_watch(loop);
    orphan_watch.every(std::chrono::seconds(10), [&] { end_if_orphaned(lock); });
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
