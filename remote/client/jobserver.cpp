#include "remote/client/jobserver.hpp"

#include <fcntl.h>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr std::string_view kVariable = "MAKEFLAGS=";
constexpr std::string_view kOption = " --jobserver-auth=";

// The last such option counts. After " -- " come the user's variables.
std::string_view jobserver_option(std::string_view flags) {
  const size_t start = flags.substr(0, flags.find(" -- ")).rfind(kOption);
  if (start == std::string_view::npos) return {};
  size_t end = start + 1;
  while (end < flags.size() && flags[end] != ' ') end += flags[end] == '\\' ? 2 : 1;
  return flags.substr(start, end - start);
}

bool is_inherited_pipe(int fd) {
  struct stat status {};
  return ::fcntl(fd, F_GETFD) == 0 && ::fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode);
}

bool is_known_client(const Command& command) {
  constexpr std::string_view kPrograms[] = {"make", "gmake", "ninja", "cmake", "cargo"};
  return contains(kPrograms, base_name(command.argv[0])) ||
         contains(command.argv, "-flto=jobserver");
}

}  // namespace

// Up to 4.3, make lets only those commands inherit the pipe that it takes for clients. Since 4.4,
// every command is told the pipe's name.
bool shares_job_slots(const Command& command) {
  std::string_view pipe =
      jobserver_option(find_variable(command.environment, "MAKEFLAGS").value_or(""));
  if (pipe.empty()) return false;
  pipe.remove_prefix(kOption.size());
  return pipe.starts_with("fifo:")
             ? is_known_client(command)
             : is_inherited_pipe(to_number<int>(pipe.substr(0, pipe.find(','))).value_or(-1));
}

std::vector<std::string> without_jobserver(std::vector<std::string> environment) {
  for (std::string& entry : environment) {
    if (!entry.starts_with(kVariable)) continue;
    for (std::string_view option; !(option = jobserver_option(entry)).empty();)
      entry.erase(option.data() - entry.data(), option.size());
  }
  return environment;
}

}  // namespace lb::remote
