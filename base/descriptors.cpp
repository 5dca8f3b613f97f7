#include "base/descriptors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/select.h>

#include <algorithm>

#include "base/paths.hpp"
#include "base/words.hpp"

namespace lb {
namespace {

constexpr int kSmallestTable = 64;

// Linux's select() objects to a closed descriptor only if the process's table reaches that far.
bool has_smallest_table() {
  fd_set beyond;
  FD_ZERO(&beyond);
  FD_SET(kSmallestTable, &beyond);
  timeval no_time{};
  return ::fcntl(kSmallestTable, F_GETFD) < 0 &&
         ::select(kSmallestTable + 1, &beyond, nullptr, nullptr, &no_time) == 0;
}

}  // namespace

Fd duplicate(int fd, int lowest) { return Fd(::fcntl(fd, F_DUPFD_CLOEXEC, lowest)); }

Fd duplicate_high(int fd, std::span<const int> avoided) {
  for (const int lowest : {731, 131, 31}) {
    Fd copy = duplicate(fd, lowest);
    while (copy && std::ranges::count(avoided, copy.get()) > 0)
      copy = duplicate(fd, copy.get() + 1);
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

std::optional<std::vector<int>> open_descriptors() {
  std::vector<int> numbers;
  // For a new process, this is several times quicker than /proc.
  if (has_smallest_table()) {
    for (int fd = 0; fd < kSmallestTable; ++fd) {
      if (::fcntl(fd, F_GETFD) >= 0) numbers.push_back(fd);
    }
    return numbers;
  }
  for (const std::string& name : list_directory("/proc/self/fd"))
    numbers.push_back(to_number<int>(name).value_or(-1));
  // The listing shows its own descriptor, so it is empty only if it failed.
  if (numbers.empty()) return std::nullopt;
  std::ranges::sort(numbers);
  return numbers;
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
