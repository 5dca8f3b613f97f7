#include "daemons/lblim/signature.hpp"

#include <openssl/evp.h>

#include <stdexcept>

namespace lb::daemons {
namespace {

using Context = std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)>;

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* room_in(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL cannot sign with Ed25519");
}

}  // namespace

Signer::Signer() : key_(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free) {
  require(key_ != nullptr);
}

std::string Signer::public_key() const {
  size_t size = 32;
  std::string key(size, '\0');
  require(EVP_PKEY_get_raw_public_key(key_.get(), room_in(key), &size) == 1);
  return key;
}

std::string Signer::sign(std::string_view text) const {
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  size_t size = kSignatureSize;
  std::string signature(size, '\0');
  require(
      context && EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
      EVP_DigestSign(context.get(), room_in(signature), &size, bytes_of(text), text.size()) == 1);
  return signature;
}

bool is_signed(std::string_view text, std::string_view signature, std::string_view public_key) {
  const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key(
      EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytes_of(public_key),
                                  public_key.size()),
      EVP_PKEY_free);
  const Context context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return key && context &&
         EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytes_of(signature), signature.size(), bytes_of(text),
                          text.size()) == 1;
}

}  // namespace lb::daemons
