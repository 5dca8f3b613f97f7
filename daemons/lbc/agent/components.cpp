#include "daemons/lbc/agent/components.hpp"

#include <poll.h>

#include <csignal>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/common/site_folders.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/agent/enquiry.hpp"
#include "daemons/lbc/reach/children.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;
using std::chrono::seconds;
using wire::Milliseconds;

// Where hosts share the pool's folder, the lock may be another host's, and its number here that of
// some other process.
std::optional<pid_t> daemon_here(const MachineDir& dir, const std::string& name) {
  const auto pid = running_daemon(dir, name);
  if (!pid) return pid;
  const auto status = process_status(*pid);
  const std::string command_line = read_file(proc_path(*pid, "cmdline")).value_or("");
  if ((status && status->name == name) ||
      command_line.find('\0' + dir.pool() + '\0') != std::string::npos)
    return pid;
  if (!running_daemon(dir, name)) return std::nullopt;
  throw std::runtime_error("its daemons run on another host that shares " + dir.pool() +
                           "; run lbc there, or set LB_DIR to another folder");
}

void start_component(const MachineDir& dir, const std::string& name, const std::string& file) {
  const Lbrc lbrc = load_lbrc(dir);
  const auto named = lbrc.programs.find(name);
  std::vector<std::string> argv = {
      named != lbrc.programs.end() ? named->second : sibling_program(name), "--dir", dir.pool(),
      "--machine", dir.machine()};
  // After a crash, the owner's choice of rules must not give way to the default.
  if (const std::string chosen = file.empty() ? published_file_option(dir, name) : file;
      !chosen.empty())
    argv.insert(argv.end(), {"-f", chosen});
  if (dir.is_site()) make_site_folders(dir, name);
  const std::string log = dir.log_file(name + ".log");
  const Fd ending = start_in_background(argv, log);
  const auto listens = [&] { return static_cast<bool>(wire::connect_to(dir.socket(name))); };
  await(seconds(30), [&] { return listens() || wire::wait_for(ending.get(), POLLIN, {}); });
  if (listens()) return;
  // On a full disk, the daemon cannot have logged the cause.
  const std::string trial = dir.file(name + ".trial");
  if (!replace_file(trial, name)) throw_errno(name + " did not start: " + parent_path(trial));
  ::unlink(trial.c_str());
  const std::string text = read_file(log).value_or("");
  const auto lines = split_words(text, "\n");
  throw std::runtime_error(name +
                           " did not start: " + std::string(lines.empty() ? log : lines.back()));
}

// A daemon answers only once it is set up, and takes a signal before a message that came after it.
void await_answer(const MachineDir& dir, const std::string& name) {
  enquire(dir.socket(name), status_query(dir, wire::kUser, dir.machine()));
}

}  // namespace

Components all_components() { return {std::begin(kDaemons), std::end(kDaemons)}; }

void start_components(const MachineDir& dir, const Components& names, const std::string& file) {
  for (const std::string& name : all_components()) {
    if (!contains(names, name)) continue;
    if (!daemon_here(dir, name)) {
      start_component(dir, name, file);
      await_answer(dir, name);
    } else if (!file.empty()) {
      throw std::runtime_error(name + " is running already; use 'lbc restart'");
    }
  }
}

void stop_components(const MachineDir& dir, const Components& names) {
  std::vector<pid_t> daemons;
  for (const std::string& name : names) {
    if (const auto pid = daemon_here(dir, name)) daemons.push_back(*pid);
  }
  see_off(daemons);
}

void retire_components(const MachineDir& dir, const Components& names) {
  stop_components(dir, names);
  for (const std::string& name : names) publish_file_option(dir, name, "");
}

void reload_components(const MachineDir& dir, const Components& names) {
  for (const std::string& name : names) {
    if (const auto pid = daemon_here(dir, name)) ::kill(*pid, SIGHUP);
  }
  for (const std::string& name : names) await_answer(dir, name);
}

void reload_where_sound(const MachineDir& dir, const Components& names, wire::Message& reply) {
  for (const std::string& problem : file_problems(dir, names))
    reply.section("NOTE").add(problem + "; mend it and run 'lbc reconfig'");
  for (const std::string& name : names) {
    const auto pid = daemon_here(dir, name);
    const bool is_sound = file_problems(dir, {&name, 1}).empty();
    if (pid && (is_sound || name == "lbnet" || name == "lblim"))
      ::kill(*pid, is_sound ? SIGHUP : SIGUSR1);
  }
  for (const std::string& name : names) await_answer(dir, name);
}

void see_off(const std::vector<pid_t>& pids) {
  std::vector<Fd> endings;
  for (const pid_t pid : pids) endings.push_back(open_process(pid));
  for (const pid_t pid : pids) {
    for (const int each : {SIGTERM, SIGCONT}) ::kill(pid, each);
  }
  const auto deadline = wire::Clock::now() + seconds(5);
  for (size_t i = 0; i < pids.size(); ++i) {
    const auto left = std::chrono::ceil<Milliseconds>(deadline - wire::Clock::now());
    if (!endings[i] || wire::wait_for(endings[i].get(), POLLIN, left)) continue;
    ::kill(pids[i], SIGKILL);
    if (!wire::wait_for(endings[i].get(), POLLIN, seconds(5)))
      throw std::runtime_error("process " + std::to_string(pids[i]) + " will not end");
  }
}

bool await(Milliseconds limit, const std::function<bool()>& condition) {
  const auto began = wire::Clock::now();
  while (!condition()) {
    const auto waited = std::chrono::ceil<Milliseconds>(wire::Clock::now() - began);
    if (waited > limit) return false;
    // Hundreds may be waiting on one host, and must leave it time for what they wait for.
    ::poll(nullptr, 0, static_cast<int>(2 + waited.count() / 4));
  }
  return true;
}

}  // namespace lb::daemons
