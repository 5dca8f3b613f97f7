#include "daemons/config/local_names.hpp"

#include <grp.h>
#include <pwd.h>

#include <cstdlib>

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

std::string user_name(uid_t user) {
  const passwd* account = ::getpwuid(user);
  return account != nullptr ? account->pw_name : std::to_string(user);
}

std::optional<std::vector<std::string>> groups_of(const std::string& user) {
  const passwd* account = ::getpwnam(user.c_str());
  if (account == nullptr) return std::nullopt;
  const gid_t primary = account->pw_gid;
  int count = 0;
  ::getgrouplist(user.c_str(), primary, nullptr, &count);
  std::vector<gid_t> numbers(count, primary);
  ::getgrouplist(user.c_str(), primary, numbers.data(), &count);
  std::vector<std::string> names;
  for (const gid_t number : numbers) {
    if (const group* entry = ::getgrgid(number)) names.emplace_back(entry->gr_name);
  }
  return names;
}

bool group_exists(const std::string& group) { return ::getgrnam(group.c_str()) != nullptr; }

}  // namespace lb::daemons
