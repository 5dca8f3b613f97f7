#include "base/processes.hpp"

#include <sys/syscall.h>

#include <map>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb {

std::string proc_path(pid_t pid, std::string_view entry) {
  return path_from("/proc/" + std::to_string(pid), entry);
}

std::string descriptor_path(int fd) { return "/proc/self/fd/" + std::to_string(fd); }

std::optional<ProcessStatus> process_status(pid_t pid) {
  // "PID (NAME) STATE PARENT ...", where NAME may hold blanks and parentheses.
  const std::string text = read_file(proc_path(pid, "stat")).value_or("");
  const size_t open = text.find('(');
  const size_t close = text.rfind(')');
  if (open == std::string::npos || close == std::string::npos) return std::nullopt;
  const auto fields = split_words(std::string_view(text).substr(close + 1, 32), " ");
  if (fields.size() < 2) return std::nullopt;
  return ProcessStatus{pid, to_number<pid_t>(fields[1]).value_or(0), fields[0][0],
                       text.substr(open + 1, close - open - 1)};
}

std::vector<ProcessStatus> all_processes() {
  std::vector<ProcessStatus> processes;
  for (const std::string& name : list_directory("/proc")) {
    const auto pid = to_number<pid_t>(name);
    if (auto status = pid ? process_status(*pid) : std::nullopt) processes.push_back(*status);
  }
  return processes;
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

Fd open_process(pid_t pid) { return Fd(static_cast<int>(::syscall(SYS_pidfd_open, pid, 0))); }

}  // namespace lb
