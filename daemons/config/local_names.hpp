// What the names in a config file mean on this machine.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace lb::daemons {

struct Program {
  std::string path;       // under which it was found
  std::string real_name;  // without links or folder
  dev_t device = 0;
  ino_t inode = 0;

  bool is(const Program& other) const { return device == other.device && inode == other.inode; }
};

// The daemon's PATH, without entries that depend on the working directory.
std::string own_search_path();
// A path, or a name that is looked up in own_search_path().
std::optional<Program> own_program(const std::string& name);

// The user's name, or the number if there is none.
std::string user_name(uid_t user);
// No value if the user has no account here.
std::optional<std::vector<std::string>> groups_of(const std::string& user);
bool group_exists(const std::string& group);

}  // namespace lb::daemons
