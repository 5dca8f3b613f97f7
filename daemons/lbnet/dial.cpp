#include "daemons/lbnet/dial.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <cstring>
#include <system_error>

namespace lb::daemons {
namespace {

Fd tcp_socket(int family) {
  return Fd(::socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

void set_option(int socket, int level, int option, int value) {
  ::setsockopt(socket, level, option, &value, sizeof value);
}

template <class Address>
Listener try_to_listen(int family, Address address, uint16_t Address::*port) {
  Fd socket = tcp_socket(family);
  set_option(socket.get(), SOL_SOCKET, SO_REUSEADDR, 1);
  if (family == AF_INET6) set_option(socket.get(), IPPROTO_IPV6, IPV6_V6ONLY, 0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket.get(), generic, size) != 0 || ::listen(socket.get(), SOMAXCONN) != 0 ||
      ::getsockname(socket.get(), generic, &size) != 0) {
    return {};
  }
  return {std::move(socket), ntohs(address.*port)};
}

}  // namespace

Listener listen_on(bool loopback_only, uint16_t wished_port) {
  for (const uint16_t port : {htons(wished_port), uint16_t{0}}) {
    Listener listener;
    if (!loopback_only)
      listener = try_to_listen(AF_INET6, sockaddr_in6{AF_INET6, port}, &sockaddr_in6::sin6_port);
    const sockaddr_in address{AF_INET, port, {htonl(loopback_only ? INADDR_LOOPBACK : INADDR_ANY)}};
    if (!listener.socket) listener = try_to_listen(AF_INET, address, &sockaddr_in::sin_port);
    if (listener.socket) return listener;
  }
  throw std::system_error(errno, std::generic_category(), "cannot listen on any port");
}

void tune_connection(int socket) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  // What waits unsent in the kernel is no use to the link, and a signal would queue behind it.
  set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 1 << 19);
}

Dial::Dial(EventLoop& loop, const std::string& host, uint16_t port, Done done)
    : loop_(loop), done_(std::move(done)), impatience_(loop) {
  loop.resolve(host, port, [this, alive = std::weak_ptr(alive_)](std::vector<Endpoint> endpoints) {
    if (alive.expired()) return;
    untried_.assign(endpoints.rbegin(), endpoints.rend());
    try_next();
  });
}

void Dial::try_next() {
  while (!untried_.empty()) {
    const Endpoint endpoint = untried_.back();
    untried_.pop_back();
    Fd socket = tcp_socket(endpoint.address.ss_family);
    if (!socket || (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&endpoint.address),
                              endpoint.size) != 0 &&
                    errno != EINPROGRESS)) {
      failure_ = std::strerror(errno);
      continue;
    }
    attempt_.emplace(loop_, std::move(socket), [this] { on_connected(); }).await_room();
    // An address that swallows packets must not keep the others from being tried.
    if (!untried_.empty()) impatience_.after(Milliseconds(1200), [this] { try_next(); });
    return;
  }
  Done(std::move(done_))({}, std::string(failure_));
}

void Dial::on_connected() {
  impatience_.cancel();
  Fd socket = attempt_->release();
  int error = 0;
  socklen_t size = sizeof error;
  ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  if (error != 0) {
    failure_ = std::strerror(error);
    return try_next();
  }
  tune_connection(socket.get());
  Done(std::move(done_))(std::move(socket), "");
}

}  // namespace lb::daemons
