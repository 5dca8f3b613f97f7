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

struct Account {
  std::string name;
  uid_t user = 0;
  gid_t group = 0;
  std::string home;
};

// At a site, the accounts of lbnet, and of lbsm, lblim and lbtim.
constexpr const char* kNetworkAccount = "lbnet";
constexpr const char* kManagerAccount = "lbsh";

// The daemon's PATH, without entries that depend on the working directory.
std::string own_search_path();
// A path, or a name that is looked up in own_search_path().
std::optional<Program> own_program(const std::string& name);
bool is_script(const std::string& path);

// The user's name, or the number if there is none.
std::string user_name(uid_t user);
std::optional<Account> find_account(const std::string& name);
// Throws std::runtime_error.
Account daemon_account(const std::string& name);
std::vector<std::string> groups_of(const Account& account);
bool group_exists(const std::string& group);
// Named after the user, and without other members.
bool is_private_group(gid_t group, uid_t user);
// Root becomes the account for good, with its groups. The account's other processes can neither
// trace this one nor read its memory.
bool become(const Account& account);

// Slow where accounts come from a directory service.
std::vector<std::string> all_users();
std::vector<std::string> all_groups();

}  // namespace lb::daemons
