#pragma once

#include <map>
#include <string>

namespace lb::remote {

// Resolves the links in the names of folders. That takes a system call for each part of a name, and
// the many folders of one command share most of theirs.
class RealFolders {
 public:
  // `real` is known to hold no link.
  explicit RealFolders(std::string real = "/") : real_(std::move(real)) {}

  const std::string& of(const std::string& folder);

 private:
  std::string resolve(const std::string& folder);

  std::string real_;
  std::map<std::string, std::string> known_;
};

}  // namespace lb::remote
