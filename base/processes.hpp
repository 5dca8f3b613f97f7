// What /proc says of this machine's processes.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.hpp"

namespace lb {

struct ProcessStatus {
  pid_t pid = 0;
  pid_t parent = 0;
  char state = '?';  // R running, S sleeping, T stopped, Z dead, ...
  std::string name;
  pid_t session = 0;
};

std::string proc_path(pid_t pid, std::string_view entry);
// The name under which this process can open one of its descriptors anew.
std::string descriptor_path(int fd);
std::optional<ProcessStatus> process_status(pid_t pid);
std::vector<ProcessStatus> all_processes();
// Those that one thread has started, by default the first.
std::vector<pid_t> children_of(pid_t pid, std::optional<pid_t> thread = {});
// The living ones, parents before their children.
std::vector<pid_t> descendants_of(pid_t ancestor);
// Kills the session's other members and their descendants, also those that have left it.
void kill_session(pid_t session);
// Becomes readable when the process ends.
Fd open_process(pid_t pid);
// Of another's child that has ended. Once that is reaped, only Linux 6.15 and later can tell.
bool is_known_to_have_failed(pid_t pid, int process);

}  // namespace lb
