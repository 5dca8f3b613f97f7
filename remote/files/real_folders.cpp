#include "remote/files/real_folders.hpp"

#include <climits>

#include "base/paths.hpp"

namespace lb::remote {

const std::string& RealFolders::of(const std::string& folder) {
  if (const auto found = known_.find(folder); found != known_.end()) return found->second;
  return known_.emplace(folder, resolve(folder)).first->second;
}

std::string RealFolders::resolve(const std::string& folder) {
  const std::string_view name = base_name(folder);
  if (!folder.starts_with('/') || folder.size() >= PATH_MAX || name.empty() || name == "." ||
      name == "..")
    return real_path(folder).value_or(folder);
  if (is_beneath(real_, folder)) return folder;
  const std::string parent = parent_path(folder);
  std::string path = path_from(parent == "/" ? parent : of(parent), name);
  return read_link(path) ? real_path(path).value_or(folder) : path;
}

}  // namespace lb::remote
