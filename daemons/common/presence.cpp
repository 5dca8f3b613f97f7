#include "daemons/common/presence.hpp"

#include <fcntl.h>

#include <system_error>

#include "base/io.hpp"
#include "base/processes.hpp"
#include "daemons/common/machine_config.hpp"
#include "remote/keeper/reception.hpp"

namespace lb::daemons {
namespace {

std::string pid_file(const remote::MachineDir& dir, std::string_view daemon) {
  return dir.file(daemon) + ".pid";
}

bool has_option(const std::string& command_line, const std::string& option,
                const std::string& value) {
  return command_line.find('\0' + option + '\0' + value + '\0') != std::string::npos;
}

}  // namespace

Fd take_daemon_lock(const remote::MachineDir& dir, std::string_view daemon) {
  const std::string path = pid_file(dir, daemon);
  Fd file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  struct flock whole {
    F_WRLCK, SEEK_SET
  };
  const bool locked = file && ::fcntl(file.get(), F_OFD_SETLK, &whole) == 0;
  if (file && !locked && (errno == EAGAIN || errno == EACCES)) {
    throw std::runtime_error(std::string(daemon) + " is running on " + dir.machine() + " already");
  }
  if (!locked || ::ftruncate(file.get(), 0) != 0 ||
      !write_all(file.get(), std::to_string(::getpid()) + '\n')) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  return file;
}

std::optional<pid_t> running_daemon(const remote::MachineDir& dir, std::string_view daemon) {
  const Fd file(::open(pid_file(dir, daemon).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock whole {
    F_WRLCK, SEEK_SET
  };
  std::string text;
  if (::fcntl(file.get(), F_OFD_GETLK, &whole) != 0 || whole.l_type == F_UNLCK ||
      !append_all(file.get(), text)) {
    return std::nullopt;
  }
  const auto pid = to_number<pid_t>(text.substr(0, text.find('\n')));
  return pid > 0 ? pid : std::nullopt;
}

// A site's lock files are closed to users, who could otherwise take the locks.
bool is_running(const remote::MachineDir& dir, std::string_view daemon) {
  if (!dir.is_site() || ::geteuid() == 0) return running_daemon(dir, daemon).has_value();
  return wire::connect_to(dir.socket(daemon)) || errno == EAGAIN;
}

std::vector<pid_t> running_keepers(const remote::MachineDir& dir) {
  std::vector<pid_t> keepers;
  for (const ProcessStatus& process : all_processes()) {
    if (process.name != remote::kKeeperName) continue;
    // A keeper is a fork of lbrm, and still has its options.
    const std::string command_line = read_file(proc_path(process.pid, "cmdline")).value_or("");
    if (has_option(command_line, "--dir", dir.pool()) &&
        has_option(command_line, "--machine", dir.machine())) {
      keepers.push_back(process.pid);
    }
  }
  return keepers;
}

std::string drain_marker(const remote::MachineDir& dir) { return dir.state_file("drained"); }

std::string component_state(const remote::MachineDir& dir, std::string_view daemon) {
  return is_running(dir, daemon) ? "running" : is_meant_to_run(dir, daemon) ? "stopped" : "off";
}

}  // namespace lb::daemons
