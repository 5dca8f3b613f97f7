#include "remote/files/refresh.hpp"

#include <fcntl.h>

#include <set>

#include "base/fd.hpp"
#include "base/paths.hpp"
#include "remote/files/named_paths.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

void refresh_once(const std::string& path, std::set<std::string>& done) {
  if (is_kernel_path(path) || !done.insert(path).second) return;
  if (const std::string parent = parent_path(path); parent != path) refresh_once(parent, done);
  // Opening a named pipe or a device would be felt by others.
  const auto status = status_of(path);
  if (status && (S_ISDIR(status->st_mode) || S_ISREG(status->st_mode))) {
    const Fd opened(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  }
}

}  // namespace

void refresh_path(const std::string& path) {
  std::set<std::string> done;
  refresh_once(path, done);
}

void refresh_command(std::span<const std::string> argv) {
  std::set<std::string> done;
  refresh_once(".", done);
  for (const std::string& word : argv) {
    for (const std::string& path : paths_in_word(word)) refresh_once(path, done);
  }
}

void refresh_claimed(std::span<const wire::FileClaim> claims) {
  std::set<std::string> done;
  for (const wire::FileClaim& claim : claims) {
    if (claim.need != wire::FileClaim::Need::kCopy) refresh_once(claim.path, done);
  }
}

}  // namespace lb::remote
