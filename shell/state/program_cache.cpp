#include "shell/state/program_cache.hpp"

#include <unistd.h>

#include "shell/os/paths.hpp"

namespace lb::shell {

std::string search_program(std::string_view folders, const std::string& name) {
  if (name.empty() || name.find('/') != std::string::npos) return name;
  if (auto program = find_program(name, folders)) return std::move(*program);
  std::string found;
  search_path(folders, name, [&](std::string_view /*folder*/, const std::string& path) {
    if (is_regular_file(path)) found = path;
    return !found.empty();
  });
  return found;
}

std::map<std::string, std::string>& ProgramCache::entries() {
  if (std::exchange(stamp_, path_.stamp) != path_.stamp) entries_.clear();
  return entries_;
}

std::string ProgramCache::find(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  if (const auto entry = entries().find(name); entry != entries_.end()) {
    if (may_access(entry->second, X_OK)) return entry->second;
    entries_.erase(entry);
  }
  std::string path = search_program(folders(), name);
  if (!path.empty() && may_access(path, X_OK)) entries_.emplace(name, path);
  return path;
}

}  // namespace lb::shell
