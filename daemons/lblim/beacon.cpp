#include "daemons/lblim/beacon.hpp"

#include <netinet/in.h>

#include "daemons/config/guarded_files.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

Endpoint endpoint_of(const LoadExchange& exchange) {
  Endpoint endpoint{.size = sizeof(sockaddr_in)};
  reinterpret_cast<sockaddr_in&>(endpoint.address) = {.sin_family = AF_INET,
                                                      .sin_port = htons(exchange.broadcast_port),
                                                      .sin_addr = {exchange.broadcast_address}};
  return endpoint;
}

const sockaddr* address_of(const Endpoint& endpoint) {
  return reinterpret_cast<const sockaddr*>(&endpoint.address);
}

// Bound to the broadcast address, it hears nothing that is sent to this host alone.
Fd open_socket(const Endpoint& everyone) {
  Fd socket(::socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int on = 1;
  if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_BROADCAST, &on, sizeof on) != 0 ||
      ::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
      ::bind(socket.get(), address_of(everyone), everyone.size) != 0)
    throw_errno("the broadcast address and port of LOADS cannot be used here");
  return socket;
}

}  // namespace

Beacon::Beacon(EventLoop& loop, const LoadExchange& exchange,
               std::function<void(const Datagram&)> on_datagram)
    : everyone_(endpoint_of(exchange)),
      on_datagram_(std::move(on_datagram)),
      socket_(loop, open_socket(everyone_), [this] { receive(); }) {
  socket_.await_input();
}

void Beacon::introduce(wire::Message& report) const { report.add("KEYx", public_key_, sent_); }

// One that is lost makes its readers ask by way of lbnet.
void Beacon::send(wire::Message report) {
  report.add("SEQN", ++sent_);
  const std::string text = wire::encode(report);
  const std::string datagram = signer_.sign(text) + text;
  ::sendto(socket_.fd(), datagram.data(), datagram.size(), 0, address_of(everyone_),
           everyone_.size);
}

// One at a time, so that a flood cannot keep the loop from its other work.
void Beacon::receive() {
  char block[1400];
  const ssize_t got = ::recv(socket_.fd(), block, sizeof block, 0);
  socket_.await_input();
  if (got <= static_cast<ssize_t>(kSignatureSize)) return;
  const std::string_view datagram(block, static_cast<size_t>(got));
  const std::string_view text = datagram.substr(kSignatureSize);
  try {
    on_datagram_({wire::decode(text), text, datagram.substr(0, kSignatureSize)});
  } catch (const wire::Error&) {
    return;
  }
}

}  // namespace lb::daemons
