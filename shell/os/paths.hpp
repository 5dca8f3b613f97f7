#pragma once

#include <optional>
#include <string>

#include "base/paths.hpp"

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

}  // namespace lb::shell
