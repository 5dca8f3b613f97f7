#include "remote/wire/socket.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>
#include <memory>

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

// The arguments of sendmsg and recvmsg.
struct Envelope {
  Envelope(char* bytes, size_t size) : contents{bytes, size} {}

  iovec contents;
  alignas(cmsghdr) char control[CMSG_SPACE(kMostDescriptorsInParcel * sizeof(int))] = {};
  msghdr header{nullptr, 0, &contents, 1, control, sizeof control};
};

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

void widen_for_bulk(int socket) {
  const int size = 1 << 19;
  ::setsockopt(socket, SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
}

bool send_parcel(int socket, std::string_view bytes, std::span<const int> descriptors) {
  if (bytes.size() > kLargestParcel || descriptors.size() > kMostDescriptorsInParcel) return false;
  Envelope envelope(const_cast<char*>(bytes.data()), bytes.size());
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  *rights = {CMSG_LEN(descriptors.size_bytes()), SOL_SOCKET, SCM_RIGHTS};
  std::ranges::copy(std::as_bytes(descriptors), reinterpret_cast<std::byte*>(CMSG_DATA(rights)));
  envelope.header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
  return ::sendmsg(socket, &envelope.header, MSG_NOSIGNAL | MSG_DONTWAIT) > 0;
}

Parcel receive_parcel(int socket) {
  const auto block = std::make_unique_for_overwrite<char[]>(kLargestParcel);
  Envelope envelope(block.get(), kLargestParcel);
  ssize_t got = 0;
  while ((got = ::recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC)) < 0 && errno == EINTR)
    continue;
  if (got <= 0) return {};
  Parcel parcel{{block.get(), static_cast<size_t>(got)}};
  const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  for (size_t at = 0; rights != nullptr && CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
    int fd = -1;
    std::memcpy(&fd, CMSG_DATA(rights) + at, sizeof fd);
    parcel.descriptors.emplace_back(fd);
  }
  if ((envelope.header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0) return {};
  return parcel;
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
