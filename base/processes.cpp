#include "base/processes.hpp"

#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <csignal>
#include <map>
#include <set>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb {

std::string proc_path(pid_t pid, std::string_view entry) {
  return path_from("/proc/" + std::to_string(pid), entry);
}

std::string descriptor_path(int fd) { return "/proc/self/fd/" + std::to_string(fd); }

std::optional<ProcessStatus> process_status(pid_t pid) {
  // "PID (NAME) STATE PARENT GROUP SESSION ...", where NAME may hold blanks and parentheses.
  const std::string text = read_file(proc_path(pid, "stat")).value_or("");
  const size_t open = text.find('(');
  const size_t close = text.rfind(')');
  if (open == std::string::npos || close == std::string::npos) return std::nullopt;
  const auto fields = split_words(std::string_view(text).substr(close + 1, 48), " ");
  if (fields.size() < 4) return std::nullopt;
  return ProcessStatus{pid, to_number<pid_t>(fields[1]).value_or(0), fields[0][0],
                       text.substr(open + 1, close - open - 1),
                       to_number<pid_t>(fields[3]).value_or(0)};
}

std::vector<ProcessStatus> all_processes() {
  std::vector<ProcessStatus> processes;
  for (const std::string& name : list_directory("/proc")) {
    const auto pid = to_number<pid_t>(name);
    if (auto status = pid ? process_status(*pid) : std::nullopt) processes.push_back(*status);
  }
  return processes;
}

std::vector<pid_t> children_of(pid_t pid, std::optional<pid_t> thread) {
  const std::string entry = "task/" + std::to_string(thread.value_or(pid)) + "/children";
  const std::string text = read_file(proc_path(pid, entry)).value_or("");
  std::vector<pid_t> children;
  for (const std::string_view child : split_words(text, " "))
    children.push_back(to_number<pid_t>(child).value_or(0));
  return children;
}

std::vector<pid_t> descendants_of(pid_t ancestor) {
  std::multimap<pid_t, pid_t> children;
  for (const ProcessStatus& process : all_processes()) {
    if (process.state != 'Z') children.emplace(process.parent, process.pid);
  }
  std::vector<pid_t> family{ancestor};
  for (size_t next = 0; next < family.size(); ++next) {
    while (const auto child = children.extract(family[next])) family.push_back(child.mapped());
  }
  family.erase(family.begin());
  return family;
}

// All are stopped first: one that forked, or was orphaned, during the search would be missed.
void kill_session(pid_t session) {
  constexpr int kMostRounds = 100;
  std::set<pid_t> victims;
  for (int round = 0; round < kMostRounds; ++round) {
    const size_t known = victims.size();
    for (const ProcessStatus& process : all_processes()) {
      const bool belongs = process.session == session || victims.contains(process.parent);
      if (belongs && process.pid != session && victims.insert(process.pid).second)
        ::kill(process.pid, SIGSTOP);
    }
    if (victims.size() == known) break;
  }
  for (const pid_t victim : victims) ::kill(victim, SIGKILL);
}

Fd open_process(pid_t pid) { return Fd(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0))); }

bool is_known_to_have_failed(pid_t pid, int process) {
  // The kernel's pidfd_info, PIDFD_INFO_EXIT and PIDFD_GET_INFO, which Debian 12's headers lack.
  constexpr uint64_t kExit = 8;
  struct Info {
    uint64_t mask = kExit;
    uint32_t identities[13]{};
    int32_t status = 0;
  } info;
  constexpr size_t kExitCodeField = 49;  // after the name
  const std::string text = read_file(proc_path(pid, "stat")).value_or("");
  const auto fields = split_words(std::string_view(text).substr(text.rfind(')') + 1), " \n");
  if (fields.size() > kExitCodeField && fields[0] == "Z") return fields[kExitCodeField] != "0";
  return ::ioctl(process, _IOWR(0xFF, 11, Info), &info) == 0 && (info.mask & kExit) != 0 &&
         info.status != 0;
}

}  // namespace lb
