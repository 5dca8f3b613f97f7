// The pool's own certificate authority.
#pragma once

#include <chrono>
#include <string>

namespace lb::daemons {

// Both in PEM.
struct Identity {
  std::string certificate;
  std::string key;
};

// These throw std::runtime_error.
Identity make_authority();
// The serial is random if it is 0.
Identity make_machine_identity(const Identity& authority, const std::string& machine,
                               uint64_t serial = 0,
                               std::chrono::days lifetime = std::chrono::days(3650));

}  // namespace lb::daemons
