#include "daemons/config/local_names.hpp"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/prctl.h>

#include <cstdlib>
#include <stdexcept>

#include "base/fd.hpp"
#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::daemons {

std::string own_search_path() {
  const char* variable = std::getenv("PATH");
  std::vector<std::string> folders;
  for (const std::string_view folder :
       split_words(variable != nullptr ? variable : "/usr/local/bin:/usr/bin:/bin", ":")) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return join_words(folders, ":");
}

std::optional<Program> own_program(const std::string& name) {
  const auto path = contains(name, '/') ? name : find_program(name, own_search_path());
  const auto status = path ? status_of(*path) : std::nullopt;
  if (!status) return std::nullopt;
  return Program{*path, std::string(base_name(real_path(*path).value_or(*path))), status->st_dev,
                 status->st_ino};
}

bool is_script(const std::string& path) {
  char start[2] = {};
  const Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return ::read(file.get(), start, sizeof start) == 2 && start[0] == '#' && start[1] == '!';
}

std::string user_name(uid_t user) {
  const passwd* account = ::getpwuid(user);
  return account != nullptr ? account->pw_name : std::to_string(user);
}

// A directory service may ignore case, and a null byte would cut the name short.
std::optional<Account> find_account(const std::string& name) {
  const passwd* entry = ::getpwnam(name.c_str());
  if (entry == nullptr || entry->pw_name != name) return std::nullopt;
  return Account{name, entry->pw_uid, entry->pw_gid, entry->pw_dir};
}

Account daemon_account(const std::string& name) {
  const auto account = find_account(name);
  if (account && account->user != 0) return *account;
  throw std::runtime_error("the daemons need an account " + name +
                           " that is not root; run 'useradd --system " + name + "'");
}

std::vector<std::string> groups_of(const Account& account) {
  int count = 0;
  ::getgrouplist(account.name.c_str(), account.group, nullptr, &count);
  std::vector<gid_t> numbers(count, account.group);
  ::getgrouplist(account.name.c_str(), account.group, numbers.data(), &count);
  std::vector<std::string> names;
  for (const gid_t number : numbers) {
    if (const group* entry = ::getgrgid(number)) names.emplace_back(entry->gr_name);
  }
  return names;
}

bool group_exists(const std::string& group) { return ::getgrnam(group.c_str()) != nullptr; }

bool is_private_group(gid_t number, uid_t user) {
  const std::string name = user_name(user);
  const group* entry = ::getgrgid(number);
  if (entry == nullptr || entry->gr_name != name) return false;
  for (char** member = entry->gr_mem; *member != nullptr; ++member) {
    if (*member != name) return false;
  }
  return true;
}

bool become(const Account& account) {
  return ::initgroups(account.name.c_str(), account.group) == 0 &&
         ::setresgid(account.group, account.group, account.group) == 0 &&
         ::setresuid(account.user, account.user, account.user) == 0 &&
         ::prctl(PR_SET_DUMPABLE, 0) == 0;
}

std::vector<std::string> all_users() {
  std::vector<std::string> names;
  ::setpwent();
  while (const passwd* entry = ::getpwent()) names.emplace_back(entry->pw_name);
  ::endpwent();
  return names;
}

std::vector<std::string> all_groups() {
  std::vector<std::string> names;
  ::setgrent();
  while (const group* entry = ::getgrent()) names.emplace_back(entry->gr_name);
  ::endgrent();
  return names;
}

}  // namespace lb::daemons
