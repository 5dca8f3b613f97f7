// Where one machine of a pool keeps its sockets, keys and logs.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lb::remote {

// A site's pool is known by this folder. Its machines keep their files where a system service does.
constexpr std::string_view kSitePool = "/etc/lbsh";

class MachineDir {
 public:
  MachineDir(std::string pool, std::string machine)
      : pool_(std::move(pool)), machine_(std::move(machine)) {}

  // The machine that commands on this host start from, if the pool has been brought up here.
  static std::optional<MachineDir> of_this_host(const std::string& pool);
  // That machine of the personal pool, or else of the site's.
  static std::optional<MachineDir> serving(const std::string& personal_pool);

  bool is_site() const { return pool_ == kSitePool; }
  const std::string& pool() const { return pool_; }
  const std::string& machine() const { return machine_; }

  std::string pool_file(std::string_view name) const;
  // For what lasts only as long as the daemons run.
  std::string folder() const;
  std::string file(std::string_view name) const;
  // The part of folder() in which that daemon may write.
  std::string folder_of(std::string_view daemon) const;
  std::string socket(std::string_view daemon) const;
  std::string key_file(std::string_view name) const;
  std::string state_file(std::string_view name) const;
  std::string log_file(std::string_view name) const;
  // The machine's own file of that name if it has one, else the pool's. A site's are in /etc.
  std::string config(std::string_view name) const;
  // lbsm's notice board.
  std::string eligible_list() const { return folder_of("lbsm") + "/eligible"; }
  // Left by a client that lbsm kept waiting, to spare the next ones; lbsm removes it.
  std::string hung_marker() const { return file("lbsm.hung"); }

 private:
  std::string pool_;
  std::string machine_;
};

// A personal pool's folder, from the value of LB_DIR or else from the home directory; empty
// without either.
std::string pool_folder(std::string_view lb_dir);
std::string pool_folder_from_environment();
// The link that names this host's machine.
std::string host_link(const std::string& pool);
// In lower case, as all machine names are.
std::string host_name();
bool is_machine_name(std::string_view name);

}  // namespace lb::remote
