#pragma once

#include <sys/stat.h>

#include <map>

#include "remote/files/notes.hpp"
#include "remote/files/real_folders.hpp"
#include "remote/files/use.hpp"
#include "remote/wire/request.hpp"

namespace lb::remote {

// Turns the paths that a command uses into claims of what the origin sees there.
class Collector {
 public:
  // `directory` holds no link.
  explicit Collector(const std::string& directory)
      : directory_(directory), real_folders_(directory) {}

  void add(const std::string& name, Use use, int links = 0);
  // Quicker, for a file that is only loaded.
  void add_library(const std::string& path);
  // Without the mounts beneath it.
  void add_bare_folder(const std::string& folder);
  // The first reason why no other machine will do is kept.
  void object(const std::string& reason);
  const std::string& objection() const { return objection_; }
  std::vector<wire::FileClaim> finish(const Notes& notes);

 private:
  wire::FileClaim& claim(const std::string& path, const struct stat& status,
                         wire::FileClaim::Need need, int rights);
  void add_existing(const std::string& path, const std::string& real, const struct stat& status,
                    Use use);
  void add_absent(const std::string& path, Use use, int links);
  bool add_parent(const std::string& path, Use use, int links);
  bool add_by_its_folder(const std::string& path, const struct stat& status);
  void add_mounts_beneath(const std::string& real, Use use);

  std::string directory_;
  std::map<std::string, wire::FileClaim> claims_;
  RealFolders real_folders_;
  std::vector<std::string> mounts_;
  std::string objection_;
};

}  // namespace lb::remote
