#include "shell/os/network.hpp"

#include <netdb.h>
#include <sys/socket.h>

#include <cerrno>
#include <memory>

namespace lb::shell {
namespace {

constexpr std::string_view kStream = "/dev/tcp/";
constexpr std::string_view kDatagram = "/dev/udp/";

}  // namespace

bool is_network_path(std::string_view path) {
  return (path.starts_with(kStream) || path.starts_with(kDatagram)) &&
         path.rfind('/') >= kStream.size();
}

Fd connect_to(const std::string& path) {
  const size_t slash = path.rfind('/');
  const std::string host = path.substr(kStream.size(), slash - kStream.size());
  const addrinfo wanted{.ai_socktype = path.starts_with(kStream) ? SOCK_STREAM : SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(host.c_str(), &path[slash + 1], &wanted, &found) != 0) {
    errno = ENXIO;
    return {};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  for (const addrinfo* address = found; address; address = address->ai_next) {
    Fd socket(::socket(address->ai_family, address->ai_socktype | SOCK_CLOEXEC, 0));
    if (socket && ::connect(socket.get(), address->ai_addr, address->ai_addrlen) == 0)
      return socket;
    if (errno == EINTR) break;
  }
  return {};
}

}  // namespace lb::shell
