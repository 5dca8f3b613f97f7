#include "remote/wire/socket.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/un.h>

#include <cerrno>

#include "base/paths.hpp"
#include "base/processes.hpp"

namespace lb::wire {
namespace {

// A socket address holds 107 bytes, so a longer path goes through a descriptor of its folder.
class SocketAddress {
 public:
  explicit SocketAddress(std::string path) {
    if (path.size() >= sizeof address_.sun_path) {
      folder_.reset(::open(parent_path(path).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
      path = path_from(descriptor_path(folder_.get()), base_name(path));
    }
    path.copy(address_.sun_path, sizeof address_.sun_path - 1);
  }

  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

 private:
  Fd folder_;
  sockaddr_un address_{AF_UNIX, {}};
};

Fd new_socket() { return Fd(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)); }

}  // namespace

Fd listen_at(const std::string& path) {
  Fd socket = new_socket();
  ::unlink(path.c_str());
  if (::bind(socket.get(), SocketAddress(path).get(), sizeof(sockaddr_un)) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0) {
    return {};
  }
  return socket;
}

Fd connect_to(const std::string& path, Milliseconds patience) {
  constexpr int kPauseMs = 10;
  const Clock::time_point deadline = Clock::now() + patience;
  const SocketAddress address(path);
  Fd socket = new_socket();
  while (socket && ::connect(socket.get(), address.get(), sizeof(sockaddr_un)) != 0) {
    if (!would_block() || Clock::now() >= deadline) return {};
    ::poll(nullptr, 0, kPauseMs);
  }
  return socket;
}

ucred peer_of(int socket) {
  ucred peer{0, static_cast<uid_t>(-1), static_cast<gid_t>(-1)};
  socklen_t size = sizeof peer;
  ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer;
}

bool is_unread(int socket) {
  int bytes = 0;
  return ::ioctl(socket, SIOCOUTQ, &bytes) == 0 && bytes > 0;
}

bool peer_is_busy(int socket) {
  const auto status = process_status(peer_of(socket).pid);
  return status && (status->state == 'R' || status->state == 'D');
}

ssize_t send_some(int socket, std::string_view bytes) {
  const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  return sent < 0 && would_block() ? 0 : sent;
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

bool wait_for(int fd, short events, Milliseconds patience) {
  const Clock::time_point deadline = Clock::now() + patience;
  pollfd wanted{fd, events, 0};
  while (true) {
    const Milliseconds left = std::chrono::ceil<Milliseconds>(deadline - Clock::now());
    const int ready = ::poll(&wanted, 1, static_cast<int>(std::max(left, Milliseconds(0)).count()));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

}  // namespace lb::wire
