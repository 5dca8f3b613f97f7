#include "base/descriptors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <algorithm>

namespace lb {

Fd duplicate(int fd) { return Fd(::fcntl(fd, F_DUPFD_CLOEXEC, 0)); }

Fd duplicate_high(int fd, std::span<const int> avoided) {
  for (const int lowest : {731, 131, 31}) {
    Fd copy(::fcntl(fd, F_DUPFD_CLOEXEC, lowest));
    while (copy && std::ranges::count(avoided, copy.get()) > 0)
      copy.reset(::fcntl(fd, F_DUPFD_CLOEXEC, copy.get() + 1));
    if (copy) return copy;
  }
  return {};
}

void close_all_but(std::vector<int> kept) {
  std::ranges::sort(kept);
  unsigned first = 0;
  for (const int fd : kept) {
    if (fd < 0) continue;
    if (static_cast<unsigned>(fd) > first) ::close_range(first, fd - 1, 0);
    first = fd + 1;
  }
  ::close_range(first, ~0U, 0);
}

void make_nonblocking(int fd) { ::fcntl(fd, F_SETFL, ::fcntl(fd, F_GETFL) | O_NONBLOCK); }

short events_now(int fd, short wanted) {
  pollfd probe{fd, wanted, 0};
  ::poll(&probe, 1, 0);
  return probe.revents;
}

int unread_bytes(int fd) {
  int count = 0;
  ::ioctl(fd, FIONREAD, &count);
  return count;
}

}  // namespace lb
