// TLS 1.3 in which both ends show a certificate from the pool's own authority.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "remote/pool/machine_dir.hpp"

struct ssl_st;
struct ssl_ctx_st;

namespace lb::daemons {

class TlsContext {
 public:
  // Throws std::runtime_error.
  explicit TlsContext(const remote::MachineDir& dir);

  ssl_ctx_st* get() const { return context_.get(); }

 private:
  std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
};

// Over a non-blocking socket, which it does not own.
class TlsStream {
 public:
  TlsStream(const TlsContext& context, int socket, bool dialled);

  // True once it is complete.
  bool handshake();
  // These give 0 if they would block, and after a failure.
  size_t read(std::span<char> room);
  size_t write(std::string_view bytes);
  // Records are gathered until this, since each write to the socket makes a packet of its own.
  void flush();

  bool wants_room() const;
  // Whether bytes have been taken from the socket that read() has not given out.
  bool has_pending() const;
  // Empty while the connection is sound.
  const std::string& failure() const { return failure_; }
  // The machine that the other end's certificate was made for.
  std::string peer_name() const;
  uint64_t peer_serial() const;

 private:
  bool succeeded(int result);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  std::string failure_;
};

}  // namespace lb::daemons
