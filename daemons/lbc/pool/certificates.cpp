#include "daemons/lbc/pool/certificates.hpp"

#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <memory>
#include <stdexcept>

namespace lb::daemons {
namespace {

constexpr long kDay = 24L * 60 * 60;
constexpr std::chrono::days kAuthorityLifetime{30 * 365};

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("cannot make the pool's certificates");
}

template <class Type, class Free>
std::unique_ptr<Type, Free> own(Type* pointer, Free free) {
  require(pointer != nullptr);
  return {pointer, free};
}

std::string pem_of(auto write) {
  const auto memory = own(BIO_new(BIO_s_mem()), BIO_free);
  require(write(memory.get()) == 1);
  char* text = nullptr;
  const long size = BIO_get_mem_data(memory.get(), &text);
  return {text, static_cast<size_t>(size)};
}

auto reader_of(const std::string& pem) { return own(BIO_new_mem_buf(pem.c_str(), -1), BIO_free); }

void add_extension(X509* certificate, X509* issuer, int kind, const char* value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const auto extension =
      own(X509V3_EXT_conf_nid(nullptr, &context, kind, value), X509_EXTENSION_free);
  require(X509_add_ext(certificate, extension.get(), -1) == 1);
}

// Without an issuer, the certificate signs itself and may sign others.
Identity issue(const std::string& name, X509* issuer, EVP_PKEY* issuer_key, uint64_t serial,
               std::chrono::days lifetime) {
  const auto key = own(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free);
  const auto owned = own(X509_new(), X509_free);
  X509* certificate = owned.get();
  X509* signer = issuer != nullptr ? issuer : certificate;
  while (serial == 0)
    require(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1);
  require(X509_set_version(certificate, X509_VERSION_3) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1 &&
          // Since 1970: a machine whose clock is behind must not be shut out.
          ASN1_TIME_set(X509_getm_notBefore(certificate), 0) != nullptr &&
          X509_gmtime_adj(X509_getm_notAfter(certificate), lifetime.count() * kDay) != nullptr &&
          X509_NAME_add_entry_by_NID(
              X509_get_subject_name(certificate), NID_commonName, MBSTRING_ASC,
              reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0) == 1 &&
          X509_set_issuer_name(certificate, X509_get_subject_name(signer)) == 1 &&
          X509_set_pubkey(certificate, key.get()) == 1);
  add_extension(certificate, signer, NID_basic_constraints,
                issuer != nullptr ? "critical,CA:FALSE" : "critical,CA:TRUE,pathlen:0");
  add_extension(certificate, signer, NID_key_usage,
                issuer != nullptr ? "critical,digitalSignature" : "critical,keyCertSign");
  require(X509_sign(certificate, issuer != nullptr ? issuer_key : key.get(), nullptr) > 0);
  return {pem_of([&](BIO* out) { return PEM_write_bio_X509(out, certificate); }),
          pem_of([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          })};
}

}  // namespace

// The blank keeps this name apart from every machine's.
Identity make_authority() { return issue("lbsh pool", nullptr, nullptr, 0, kAuthorityLifetime); }

Identity make_machine_identity(const Identity& authority, const std::string& machine,
                               uint64_t serial, std::chrono::days lifetime) {
  const auto issuer =
      own(PEM_read_bio_X509(reader_of(authority.certificate).get(), nullptr, nullptr, nullptr),
          X509_free);
  const auto key =
      own(PEM_read_bio_PrivateKey(reader_of(authority.key).get(), nullptr, nullptr, nullptr),
          EVP_PKEY_free);
  return issue(machine, issuer.get(), key.get(), serial, lifetime);
}

}  // namespace lb::daemons
