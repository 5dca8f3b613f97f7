// Ed25519, with a key that lives only as long as the process. It is none of the machine's TLS keys.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace lb::daemons {

constexpr size_t kSignatureSize = 64;

class Signer {
 public:
  // These throw std::runtime_error.
  Signer();
  std::string public_key() const;
  std::string sign(std::string_view text) const;

 private:
  std::unique_ptr<evp_pkey_st, void (*)(evp_pkey_st*)> key_;
};

bool is_signed(std::string_view text, std::string_view signature, std::string_view public_key);

}  // namespace lb::daemons
