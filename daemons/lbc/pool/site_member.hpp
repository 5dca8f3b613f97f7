// What each machine of a site's pool does to be one, the CA's included. These throw.
#pragma once

#include "daemons/lbc/commands.hpp"
#include "daemons/lbc/pool/certificates.hpp"

namespace lb::daemons {

// All that a machine needs to join, its secret key included.
struct Credentials {
  std::string machine;
  Identity identity;
  std::string authority_certificate;
  std::string roster;

  std::string text() const;
  static Credentials parse(std::string_view text);
};

std::string site_pool();
std::string site_file(std::string_view name);
void require_root();
// This host's, if the word is empty.
std::string site_machine_name(const std::string& word);
void make_daemon_accounts();
Result install_credentials(const Credentials& credentials);

}  // namespace lb::daemons
