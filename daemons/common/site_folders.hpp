#pragma once

#include "daemons/config/local_names.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

// Root for lbrm alone. Throws if the account is missing.
Account site_account_of(std::string_view daemon);
// As root: makes the folders in /run and /var that the daemon needs. Throws.
void make_site_folders(const remote::MachineDir& dir, std::string_view daemon);

}  // namespace lb::daemons
