#include "daemons/common/machine_config.hpp"

#include "base/io.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/roster.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;

std::string option_file(const MachineDir& dir, std::string_view daemon) {
  return dir.file(daemon) + ".option";
}

template <class Config>
Loaded<Config> load(const MachineDir& dir, std::string path, std::string_view daemon,
                    std::string Lbrc::*named, std::string_view usual,
                    Loaded<Config> (*read)(const std::string&, uid_t)) {
  if (path.empty()) path = published_file_option(dir, daemon);
  try {
    const Lbrc lbrc = load_lbrc(dir);
    if (path.empty()) path = lbrc.*named;
  } catch (const ConfigError& error) {
    return {{}, error.what(), dir.config(kLbrcFile)};
  }
  return read(path.empty() ? dir.config(usual) : path, dir.is_site() ? 0 : ::geteuid());
}

// At a site, those who read it are not root.
std::string send_file_problem(const MachineDir& dir) {
  const Loaded<SendConfig> send = machine_send_config(dir);
  if (!send.problem.empty() || !dir.is_site()) return send.problem;
  for (const std::string& path : {send.path, dir.config(kLbrcFile)}) {
    struct stat status {};
    if (::stat(path.c_str(), &status) == 0 && (status.st_mode & S_IROTH) == 0)
      return path + ": the daemons cannot read it; run chmod a+r on it";
  }
  return "";
}

}  // namespace

Loaded<SendConfig> machine_send_config(const MachineDir& dir, const std::string& option) {
  return load(dir, option, "lbsm", &Lbrc::send_file, kSendFile, load_send_config);
}

Loaded<ReceiveConfig> machine_receive_config(const MachineDir& dir, const std::string& option) {
  return load(dir, option, "lbrm", &Lbrc::receive_file, kReceiveFile, load_receive_config);
}

Loaded<TaskConfig> machine_task_config(const MachineDir& dir) {
  const std::string path = dir.config(kTaskFile);
  if (::access(path.c_str(), F_OK) != 0) return {};
  return load_task_config(path, dir.is_site() ? 0 : ::geteuid());
}

void publish_file_option(const MachineDir& dir, std::string_view daemon,
                         const std::string& option) {
  const std::string path = option_file(dir, daemon);
  if (option.empty()) {
    ::unlink(path.c_str());
  } else {
    install_file(path, option, dir.is_site() ? 0644 : 0600);
  }
}

std::string published_file_option(const MachineDir& dir, std::string_view daemon) {
  return read_file(option_file(dir, daemon)).value_or("");
}

bool is_meant_to_run(const MachineDir& dir, std::string_view daemon) {
  try {
    return load_lbrc(dir).runs(daemon);
  } catch (const ConfigError&) {
    return true;
  }
}

bool has_role(const MachineDir& dir, std::string_view daemon) {
  return is_meant_to_run(dir, daemon) || is_running(dir, daemon);
}

std::vector<std::string> file_problems(const MachineDir& dir,
                                       std::span<const std::string> components) {
  const auto reads_send_file = [](const std::string& name) {
    return name != "lbrm" && name != "lbtim";
  };
  std::vector<std::string> problems;
  if (std::ranges::any_of(components, reads_send_file) && has_role(dir, "lbsm"))
    problems.push_back(send_file_problem(dir));
  if (contains(components, "lbrm") && has_role(dir, "lbrm"))
    problems.push_back(machine_receive_config(dir).problem);
  if (contains(components, "lbtim") && has_role(dir, "lbtim"))
    problems.push_back(machine_task_config(dir).problem);
  std::erase(problems, "");
  problems.erase(std::unique(problems.begin(), problems.end()), problems.end());
  return problems;
}

std::vector<std::string> file_doubts(const remote::MachineDir& dir) {
  const Roster roster = roster_or_empty(dir.pool());
  const Loaded<SendConfig> send = machine_send_config(dir);
  const Loaded<ReceiveConfig> receive = machine_receive_config(dir);
  std::vector<std::string> doubts = doubts_about(send.config);
  std::ranges::move(doubts_about(receive.config), std::back_inserter(doubts));
  const auto look_at = [&](const std::vector<std::string>& names, const std::string& place) {
    for (const std::string& name : names) {
      if (name != "*" && roster.find(name) == nullptr)
        doubts.push_back(place + ": the pool has no machine " + in_quotes(name));
    }
  };
  look_at(send.config.placement, send.path);
  for (const RuleGroup& group : receive.config.groups)
    look_at(group.machines, group.places.at("MACHINE").text());
  return doubts;
}

}  // namespace lb::daemons
