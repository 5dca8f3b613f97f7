#include "daemons/lbc/host_agent.hpp"

#include <poll.h>

#include <csignal>
#include <filesystem>
#include <system_error>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/children.hpp"
#include "daemons/lbc/enquiry.hpp"
#include "remote/files/notes.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;
using std::chrono::seconds;
using wire::Milliseconds;

[[noreturn]] void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

bool await(Milliseconds limit, const auto& condition) {
  const auto deadline = wire::Clock::now() + limit;
  while (!condition()) {
    if (wire::Clock::now() > deadline) return false;
    ::poll(nullptr, 0, 5);
  }
  return true;
}

void install(const MachineDir& dir, const wire::Message& orders) {
  for (const std::string& folder : {dir.pool(), dir.folder(), remote::Notes::folder_of(dir)})
    secure_folder(folder);
  for (const wire::Line& line : orders.lines("FILE")) {
    const std::string path = dir.pool_file(line.word(0));
    struct stat status {};
    const bool stays =
        line.flag(2) ? read_file(path) == line.word(1) : ::lstat(path.c_str(), &status) == 0;
    if (!stays) write_or_throw(path, line.word(1));
  }
}

void start_daemons(const MachineDir& dir, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    if (running_daemon(dir, name)) continue;
    const std::string log = dir.file(name) + ".log";
    const Fd ending = start_in_background(
        {sibling_program(name), "--dir", dir.pool(), "--machine", dir.machine()}, log);
    const auto listens = [&] { return static_cast<bool>(wire::connect_to(dir.socket(name))); };
    await(seconds(30), [&] { return listens() || wire::wait_for(ending.get(), POLLIN, {}); });
    if (listens()) continue;
    const std::string text = read_file(log).value_or("");
    const auto lines = split_words(text, "\n");
    throw std::runtime_error(std::string(name) +
                             " did not start: " + std::string(lines.empty() ? log : lines.back()));
  }
}

void reload(const MachineDir& dir) {
  for (const std::string_view name : kDaemons) {
    if (const auto pid = running_daemon(dir, name)) ::kill(*pid, SIGHUP);
  }
  // A daemon takes a signal before a message that was sent after it.
  for (const std::string_view name : kDaemons)
    enquire(dir.socket(name), status_query(dir, wire::kUser, dir.machine()));
}

std::string config_problem_of(const MachineDir& dir) {
  const std::string problem = load_send_config(dir.config(kSendFile)).problem;
  return problem.empty() ? load_receive_config(dir.config(kReceiveFile)).problem : problem;
}

void check(const MachineDir& dir) {
  if (const std::string problem = config_problem_of(dir); !problem.empty())
    throw std::runtime_error(problem);
}

void await_peers(const MachineDir& dir, const std::vector<std::string>& peers) {
  const SendConfig config = load_send_config(dir.config(kSendFile)).config;
  std::vector<std::string> missing;
  await(seconds(10), [&] {
    const auto reply =
        enquire(dir.socket("lbsm"), status_query(dir, wire::kSendManager, dir.machine()));
    const wire::Section* usable = reply ? reply->find("STAT") : nullptr;
    missing = peers;
    std::erase_if(missing, [&](const std::string& peer) {
      return peer == dir.machine() || !config.allows(peer) ||
             (usable != nullptr && contains(usable->head.words_from(0), peer));
    });
    return missing.empty();
  });
  if (!missing.empty())
    throw std::runtime_error("it cannot reach " + join_words(missing, ", ") +
                             "; is a port blocked, or a name unknown there?");
}

void start(const MachineDir& dir, const wire::Message& orders) {
  if (config_problem_of(dir).empty()) reload(dir);
  start_daemons(dir, kDaemons);
  // When one host plays several machines, its shells start from the first.
  const wire::Line& home = orders.require("HOME").head;
  if (home.word(0) == dir.machine() || home.word(1) != remote::host_name()) {
    const std::string link = remote::host_link(dir.pool());
    if (read_link(link) != dir.machine()) ::unlink(link.c_str());
    if (::symlink(dir.machine().c_str(), link.c_str()) != 0 && errno != EEXIST) throw_errno(link);
  }
  await_peers(dir, orders.require("PEER").head.words_from(0));
}

// Each process gets a while to end by itself, and then no choice.
void see_off(const std::vector<pid_t>& pids, int signal) {
  std::vector<Fd> endings;
  for (const pid_t pid : pids) endings.push_back(open_process(pid));
  for (const pid_t pid : pids) {
    for (const int each : {signal, SIGCONT}) ::kill(pid, each);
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

void stop(const MachineDir& dir) {
  const std::string link = remote::host_link(dir.pool());
  if (read_link(link) == dir.machine()) ::unlink(link.c_str());
  std::vector<pid_t> daemons;
  for (const std::string_view name : kDaemons) {
    if (const auto pid = running_daemon(dir, name)) daemons.push_back(*pid);
  }
  see_off(daemons, SIGTERM);
  see_off(running_keepers(dir), SIGTERM);
  std::filesystem::remove_all(remote::Notes::folder_of(dir));
}

}  // namespace

void secure_folder(const std::string& path) {
  std::filesystem::create_directories(parent_path(path));
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) throw_errno(path);
  const auto status = status_of(path);
  if (!status || !S_ISDIR(status->st_mode)) throw std::runtime_error(path + " is not a folder");
  if (status->st_uid != ::geteuid()) throw std::runtime_error(path + " belongs to another user");
  if ((status->st_mode & S_ISVTX) != 0 && !list_directory(path).empty())
    throw std::runtime_error(path + " is a public folder; use one inside it");
  if ((status->st_mode & 022) != 0 && ::chmod(path.c_str(), status->st_mode & 0755) != 0)
    throw_errno(path);
}

void write_or_throw(const std::string& path, std::string_view contents) {
  if (!replace_file(path, contents)) throw_errno(path);
}

std::string run_host_step(const MachineDir& dir, const std::string& step,
                          const wire::Message& orders) {
  if (orders.find("FILE") != nullptr) install(dir, orders);
  if (step == "listen") {
    start_daemons(dir, std::span(kDaemons).first(1));
    return "port " + read_file(dir.file(kPortFile)).value_or("") + '\n';
  }
  if (step == "start") start(dir, orders);
  if (step == "stop") stop(dir);
  if (step == "check") check(dir);
  if (step == "reload") reload(dir);
  return "";
}

}  // namespace lb::daemons
