#pragma once

#include "daemons/common/event_loop.hpp"
#include "daemons/config/send_config.hpp"
#include "daemons/lblim/signature.hpp"

namespace lb::daemons {

// A report that anyone on the network may have made.
struct Datagram {
  wire::Message message;
  std::string_view text;
  std::string_view signature;
};

// Broadcasts this machine's reports, signed and numbered, and hears the others' (Rubin, 5.8).
class Beacon {
 public:
  // Throws std::runtime_error. The handler may throw wire::Error.
  Beacon(EventLoop& loop, const LoadExchange& exchange,
         std::function<void(const Datagram&)> on_datagram);

  // Adds what its reader needs to trust later datagrams.
  void introduce(wire::Message& report) const;
  void send(wire::Message report);

 private:
  void receive();

  Endpoint everyone_;
  std::function<void(const Datagram&)> on_datagram_;
  Signer signer_;
  std::string public_key_ = signer_.public_key();
  uint64_t sent_ = 0;
  Watch socket_;
};

}  // namespace lb::daemons
