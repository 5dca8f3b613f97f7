// The pool's own certificate authority.
#pragma once

#include <string>

namespace lb::daemons {

// Both in PEM.
struct Identity {
  std::string certificate;
  std::string key;
};

// These throw std::runtime_error.
Identity make_authority();
Identity make_machine_identity(const Identity& authority, const std::string& machine);

}  // namespace lb::daemons
