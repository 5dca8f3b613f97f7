#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/paths.hpp"
#include "shell/state/symbols.hpp"

namespace lb::shell {

// Where the standard utilities are, for `command -p` and for an unset PATH.
constexpr std::string_view kStandardPath =
    "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

// The first executable file of that name; failing that, the first that is not executable, so that
// running it tells why; failing that, empty. A name with a slash is its own result.
std::string search_program(std::string_view folders, const std::string& name);

// Remembers where PATH led, until PATH is assigned or the file is gone.
class ProgramCache {
 public:
  explicit ProgramCache(const Variable& path) : path_(path) {}

  std::string_view folders() const {
    return path_.value.is_set() ? path_.value.text() : kStandardPath;
  }
  std::string find(const std::string& name);
  std::map<std::string, std::string>& entries();

 private:
  const Variable& path_;
  int64_t stamp_ = 0;
  std::map<std::string, std::string> entries_;
};

}  // namespace lb::shell
