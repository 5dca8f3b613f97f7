#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lb::shell {

bool is_directory(const std::string& path);
bool is_regular_file(const std::string& path);
bool is_same_file(const std::string& one, const std::string& other);
// By the effective user; `mode` is R_OK, W_OK or X_OK.
bool may_access(const std::string& path, int mode);

// Without symbolic links.
std::optional<std::string> physical_directory();
// Whether the path is absolute, free of . and .., and leads to the working directory.
bool names_working_directory(const std::string& path);

// Calls `visit(folder, path)` for the name in each folder of a list like PATH, until that returns
// true. An empty folder is the working directory.
template <typename Visit>
bool search_path(std::string_view folders, std::string_view name, Visit visit) {
  std::string path;
  while (true) {
    const std::string_view folder = folders.substr(0, folders.find(':'));
    path.assign(folder.empty() ? "." : folder);
    if (!path.ends_with('/')) path += '/';
    if (visit(folder, path.append(name))) return true;
    if (folder.size() == folders.size()) return false;
    folders.remove_prefix(folder.size() + 1);
  }
}

}  // namespace lb::shell
