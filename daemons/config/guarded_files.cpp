#include "daemons/config/guarded_files.hpp"

#include <fcntl.h>

#include <cstring>
#include <system_error>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/config/config_text.hpp"
#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

constexpr off_t kLargestFile = 1 << 20;
constexpr auto kSameGroup = static_cast<gid_t>(-1);

std::string flaw_of(const struct stat& status, Guard guard, uid_t owner) {
  if (!S_ISREG(status.st_mode)) return "this is not a regular file";
  if (status.st_size > kLargestFile) return "the file is larger than 1 MiB";
  if (status.st_uid != 0 && status.st_uid != owner)
    return "it belongs to another user, " + user_name(status.st_uid) + ", who could change it";
  if (guard == Guard::kSecret && (status.st_mode & 077) != 0)
    return "it is open to other users; run chmod 600 on it";
  // With a umask of 002, users' files can be written by a group that holds only themselves.
  if ((status.st_mode & S_IWOTH) != 0 ||
      ((status.st_mode & S_IWGRP) != 0 && !is_private_group(status.st_gid, status.st_uid))) {
    return "it is writable by other users; run chmod go-w on it";
  }
  return "";
}

}  // namespace

std::string read_guarded_file(const std::string& path, Guard guard, uid_t owner) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat status {};
  std::string text;
  if (file && ::fstat(file.get(), &status) == 0) {
    if (const std::string flaw = flaw_of(status, guard, owner); !flaw.empty())
      throw ConfigError(path + ": " + flaw);
    if (append_all(file.get(), text)) return text;
  }
  throw ConfigError(path + ": " + std::strerror(errno));
}

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void install_file(const std::string& path, std::string_view contents, mode_t mode, uid_t owner) {
  const auto other_owner = owner != ::geteuid() ? std::optional(owner) : std::nullopt;
  if (!replace_file(path, contents, {mode, other_owner, true})) throw_errno(path);
}

void install_folder(const std::string& path, mode_t mode, uid_t owner) {
  if ((::mkdir(path.c_str(), mode) != 0 && errno != EEXIST) || ::chmod(path.c_str(), mode) != 0 ||
      (::geteuid() == 0 && ::chown(path.c_str(), owner, kSameGroup) != 0)) {
    throw_errno(path);
  }
}

}  // namespace lb::daemons
