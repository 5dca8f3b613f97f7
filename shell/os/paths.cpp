#include "shell/os/paths.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>

namespace lb::shell {

bool is_directory(const std::string& path) {
  const auto info = status_of(path);
  return info && S_ISDIR(info->st_mode);
}

bool is_regular_file(const std::string& path) {
  const auto info = status_of(path);
  return info && S_ISREG(info->st_mode);
}

bool is_same_file(const std::string& one, const std::string& other) {
  const auto first = status_of(one);
  const auto second = status_of(other);
  return first && second && same_file(*first, *second);
}

bool may_access(const std::string& path, int mode) {
  return ::faccessat(AT_FDCWD, path.c_str(), mode, AT_EACCESS) == 0;
}

std::optional<std::string> physical_directory() {
  const std::unique_ptr<char, void (*)(void*)> path(::getcwd(nullptr, 0), std::free);
  return path ? std::optional<std::string>(path.get()) : std::nullopt;
}

bool names_working_directory(const std::string& path) {
  const std::string closed = path + '/';
  return path.starts_with('/') && closed.find("/./") == std::string::npos &&
         closed.find("/../") == std::string::npos && is_same_file(path, ".");
}

}  // namespace lb::shell
