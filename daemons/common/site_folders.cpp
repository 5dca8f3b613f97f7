#include "daemons/common/site_folders.hpp"

#include <stdexcept>

#include "base/paths.hpp"
#include "daemons/config/guarded_files.hpp"

namespace lb::daemons {

Account site_account_of(std::string_view daemon) {
  if (daemon == "lbrm") return {"root"};
  return daemon_account(daemon == "lbnet" ? kNetworkAccount : kManagerAccount);
}

void make_site_folders(const remote::MachineDir& dir, std::string_view daemon) {
  if (::geteuid() != 0) throw std::runtime_error("only root can start a site's daemons");
  for (const std::string& folder : {dir.folder(), dir.state_file("")}) {
    install_folder(parent_path(folder), 0755);
    install_folder(folder, 0755);
  }
  install_folder(dir.log_file(""), 0700);
  const uid_t owner = site_account_of(daemon).user;
  install_folder(dir.folder_of(daemon), 0755, owner);
  if (daemon == "lbnet") install_folder(dir.state_file(daemon), 0755, owner);
  if (daemon == "lbtim") install_folder(dir.state_file(daemon), 0700, owner);
}

}  // namespace lb::daemons
