#include "daemons/lbnet/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <cstring>
#include <stdexcept>

#include "daemons/config/guarded_files.hpp"
#include "daemons/config/roster.hpp"

namespace lb::daemons {
namespace {

constexpr long kBufferSize = 1 << 18;

std::string last_error() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return reason != nullptr ? reason
         : errno != 0      ? std::strerror(errno)
                           : "the connection was closed";
}

// SSL_get_error() would take what another connection has left in the queue for this one's.
void forget_errors() {
  errno = 0;
  if (ERR_peek_error() != 0) ERR_clear_error();
}

void require(long result, const std::string& what) {
  if (result != 1) throw std::runtime_error(what + ": " + last_error());
}

}  // namespace

TlsContext::TlsContext(const remote::MachineDir& dir)
    : context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
  const std::string authority = dir.pool_file(kAuthorityCertificate);
  const std::string certificate = dir.key_file(kMachineCertificate);
  const std::string key = dir.key_file(kMachineKey);
  read_guarded_file(authority);
  read_guarded_file(certificate);
  read_guarded_file(key, Guard::kSecret);
  require(context_ ? SSL_CTX_set_min_proto_version(get(), TLS1_3_VERSION) : 0, "TLS 1.3");
  require(SSL_CTX_set_ciphersuites(get(), "TLS_AES_128_GCM_SHA256"), "AES-128-GCM");
  // A system may prefer P-384, with which a handshake takes several times the CPU.
  require(SSL_CTX_set1_groups_list(get(), "X25519"), "X25519");
  // The system's authorities are never loaded.
  require(SSL_CTX_load_verify_file(get(), authority.c_str()), authority);
  require(SSL_CTX_use_certificate_file(get(), certificate.c_str(), SSL_FILETYPE_PEM), certificate);
  require(SSL_CTX_use_PrivateKey_file(get(), key.c_str(), SSL_FILETYPE_PEM), key);
  SSL_CTX_set_verify(get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  // Connections are kept warm, so there is nothing to resume, and every one proves its peer anew.
  SSL_CTX_set_num_tickets(get(), 0);
  SSL_CTX_set_session_cache_mode(get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_mode(get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                              SSL_MODE_NO_AUTO_CHAIN);
}

TlsStream::TlsStream(const TlsContext& context, int socket, bool dialled)
    : ssl_(SSL_new(context.get()), SSL_free) {
  BIO* buffered = ssl_ ? BIO_new(BIO_f_buffer()) : nullptr;
  if (buffered == nullptr) throw std::bad_alloc();
  SSL_set_bio(ssl_.get(), buffered, buffered);
  BIO* raw = BIO_new_socket(socket, BIO_NOCLOSE);
  if (raw == nullptr) throw std::bad_alloc();
  // OpenSSL's own read-ahead would move all that is left once for each record.
  BIO_set_buffer_size(BIO_push(buffered, raw), kBufferSize);
  dialled ? SSL_set_connect_state(ssl_.get()) : SSL_set_accept_state(ssl_.get());
}

bool TlsStream::handshake() {
  forget_errors();
  return failure_.empty() && succeeded(SSL_do_handshake(ssl_.get()));
}

size_t TlsStream::read(std::span<char> room) {
  size_t count = 0;
  forget_errors();
  return failure_.empty() && succeeded(SSL_read_ex(ssl_.get(), room.data(), room.size(), &count))
             ? count
             : 0;
}

size_t TlsStream::write(std::string_view bytes) {
  size_t count = 0;
  forget_errors();
  return failure_.empty() && succeeded(SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &count))
             ? count
             : 0;
}

void TlsStream::flush() {
  BIO* buffered = SSL_get_wbio(ssl_.get());
  forget_errors();
  if (failure_.empty() && wants_room() && BIO_flush(buffered) <= 0 && !BIO_should_retry(buffered))
    failure_ = last_error();
}

bool TlsStream::succeeded(int result) {
  if (result == 1) return true;
  const int error = SSL_get_error(ssl_.get(), result);
  if (error == SSL_ERROR_WANT_READ || error == SSL_ERROR_WANT_WRITE) return false;
  failure_ = last_error();
  const long verdict = SSL_get_verify_result(ssl_.get());
  if (verdict != X509_V_OK) (failure_ += ": ") += X509_verify_cert_error_string(verdict);
  if (verdict == X509_V_ERR_CERT_HAS_EXPIRED) failure_ += ", or this machine's clock is ahead";
  return false;
}

bool TlsStream::wants_room() const { return BIO_wpending(SSL_get_wbio(ssl_.get())) > 0; }

bool TlsStream::has_pending() const {
  return SSL_pending(ssl_.get()) > 0 || BIO_pending(SSL_get_rbio(ssl_.get())) > 0;
}

std::string TlsStream::peer_name() const {
  char name[128] = {};
  const X509* certificate = SSL_get0_peer_certificate(ssl_.get());
  if (certificate != nullptr)
    X509_NAME_get_text_by_NID(X509_get_subject_name(certificate), NID_commonName, name,
                              sizeof name);
  return name;
}

uint64_t TlsStream::peer_serial() const {
  uint64_t serial = 0;
  if (const X509* certificate = SSL_get0_peer_certificate(ssl_.get()))
    ASN1_INTEGER_get_uint64(&serial, X509_get0_serialNumber(certificate));
  return serial;
}

}  // namespace lb::daemons
