#include "base/paths.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "base/io.hpp"
#include "base/words.hpp"

namespace lb {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string parent_path(std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string path_from(std::string_view directory, std::string_view path) {
  if (path.starts_with('/')) return std::string(path);
  std::string joined(directory);
  if (!joined.ends_with('/')) joined += '/';
  return joined.append(path);
}

bool is_beneath(std::string_view path, std::string_view directory) {
  return path.starts_with(directory) &&
         (path.size() == directory.size() || directory == "/" || path[directory.size()] == '/');
}

std::optional<struct stat> status_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return status;
}

bool same_file(const struct stat& one, const struct stat& other) {
  return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

std::optional<std::string> read_link(const std::string& path) {
  char target[PATH_MAX];
  const ssize_t size = ::readlink(path.c_str(), target, sizeof target);
  if (size < 0) return std::nullopt;
  return std::string(target, size);
}

std::optional<std::string> real_path(const std::string& path) {
  char resolved[PATH_MAX];
  if (::realpath(path.c_str(), resolved) == nullptr) return std::nullopt;
  return resolved;
}

std::vector<std::string> list_directory(const std::string& path) {
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(::opendir(path.c_str()), ::closedir);
  std::vector<std::string> names;
  while (const dirent* entry = directory ? ::readdir(directory.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  return names;
}

std::string read_start(const std::string& path, size_t most) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  if (!file) return "";
  std::string start(most, '\0');
  start.resize(std::max<ssize_t>(::pread(file.get(), start.data(), most, 0), 0));
  return start;
}

bool is_executable_file(const std::string& path) {
  const auto status = status_of(path);
  return status && S_ISREG(status->st_mode) &&
         ::faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) == 0;
}

std::optional<std::string> find_program(std::string_view name, std::string_view folders) {
  std::optional<std::string> found;
  if (folders.empty()) return found;
  search_path(folders, name, [&](std::string_view /*folder*/, const std::string& path) {
    if (is_executable_file(path)) found = path;
    return found.has_value();
  });
  return found;
}

std::string sibling_program(std::string_view name) {
  return path_from(parent_path(read_link("/proc/self/exe").value_or("")), name);
}

bool replace_file(const std::string& path, std::string_view contents, const FileTerms& terms) {
  constexpr auto kSameGroup = static_cast<gid_t>(-1);
  std::string draft = path + ".XXXXXX";
  Fd file(::mkostemp(draft.data(), O_CLOEXEC));
  if (!file) return false;
  if (write_all(file.get(), contents) &&
      (terms.mode == 0600 || ::fchmod(file.get(), terms.mode) == 0) &&
      (!terms.owner || ::fchown(file.get(), *terms.owner, kSameGroup) == 0) &&
      (!terms.durable || ::fsync(file.get()) == 0) && ::close(file.release()) == 0 &&
      ::rename(draft.c_str(), path.c_str()) == 0) {
    if (terms.durable)
      ::fsync(Fd(::open(parent_path(path).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
    return true;
  }
  const int cause = errno;
  ::unlink(draft.c_str());
  errno = cause;
  return false;
}

}  // namespace lb
