#include "remote/pool/machine_dir.hpp"

#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb::remote {

std::optional<MachineDir> MachineDir::of_this_host(const std::string& pool) {
  // Another user's pool would refuse our commands, but only after it had seen them.
  const std::string link = host_link(pool);
  const uid_t owner = pool == kSitePool ? 0 : ::geteuid();
  struct stat status {};
  if (pool.empty() || ::lstat(link.c_str(), &status) != 0 || status.st_uid != owner)
    return std::nullopt;
  const auto machine = read_link(link);
  if (!machine) return std::nullopt;
  return MachineDir(pool, *machine);
}

std::optional<MachineDir> MachineDir::serving(const std::string& personal_pool) {
  auto personal = of_this_host(personal_pool);
  return personal ? personal : of_this_host(std::string(kSitePool));
}

std::string MachineDir::pool_file(std::string_view name) const { return path_from(pool_, name); }

std::string MachineDir::folder() const {
  return path_from(is_site() ? "/run/lbsh" : pool_, machine_);
}

std::string MachineDir::file(std::string_view name) const { return path_from(folder(), name); }

std::string MachineDir::folder_of(std::string_view daemon) const {
  return is_site() ? file(daemon) : folder();
}

std::string MachineDir::socket(std::string_view daemon) const {
  return path_from(folder_of(daemon), daemon) + ".sock";
}

std::string MachineDir::key_file(std::string_view name) const {
  return path_from(pool_file(machine_), name);
}

std::string MachineDir::state_file(std::string_view name) const {
  return is_site() ? path_from("/var/lib/lbsh/" + machine_, name) : file(name);
}

std::string MachineDir::log_file(std::string_view name) const {
  return is_site() ? path_from("/var/log/lbsh", name) : file(name);
}

std::string MachineDir::config(std::string_view name) const {
  if (is_site()) return path_from("/etc", name);
  // Even a dangling link counts: the pool's file might allow more than the machine's owner meant.
  struct stat status {};
  return ::lstat(file(name).c_str(), &status) == 0 ? file(name) : pool_file(name);
}

std::string pool_folder(std::string_view lb_dir) {
  if (lb_dir.starts_with('/')) return std::string(lb_dir);
  if (!lb_dir.empty()) return path_from(real_path(".").value_or("."), lb_dir);
  const char* home = std::getenv("HOME");
  passwd account{};
  passwd* found = nullptr;
  char room[4096];
  if (home == nullptr) ::getpwuid_r(::geteuid(), &account, room, sizeof room, &found);
  if (found != nullptr) home = found->pw_dir;
  return home != nullptr && *home == '/' ? path_from(home, ".lbsh") : "";
}

std::string pool_folder_from_environment() {
  const char* lb_dir = std::getenv("LB_DIR");
  return pool_folder(lb_dir != nullptr ? lb_dir : "");
}

std::string host_link(const std::string& pool) { return path_from(pool, "@" + host_name()); }

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return lower_case(system.nodename);
}

bool is_machine_name(std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789._-:";
  constexpr size_t kLongest = 64;  // what a certificate's common name holds
  return !name.empty() && name.size() <= kLongest && name[0] != '.' && name[0] != '-' &&
         name.find_first_not_of(kAllowed) == std::string_view::npos;
}

}  // namespace lb::remote
