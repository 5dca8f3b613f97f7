#include "base/io.hpp"

#include <fcntl.h>
#include <poll.h>

#include <cerrno>

namespace lb {
namespace {

// Another process may have made a shared descriptor non-blocking.
bool worth_retrying(int fd, short event) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd ready{fd, event, 0};
  ::poll(&ready, 1, -1);
  return true;
}

}  // namespace

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (!worth_retrying(fd, POLLOUT)) {
      return false;
    }
  }
  return true;
}

bool append_all(int fd, std::string& bytes) {
  char block[16384];
  while (true) {
    const ssize_t got = ::read(fd, block, sizeof block);
    if (got == 0) return true;
    if (got > 0) {
      bytes.append(block, got);
    } else if (!worth_retrying(fd, POLLIN)) {
      return false;
    }
  }
}

std::optional<std::string> read_file(const std::string& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string bytes;
  if (!file || !append_all(file.get(), bytes)) return std::nullopt;
  return bytes;
}

std::optional<Pipe> make_pipe() {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) return std::nullopt;
  return Pipe{Fd(ends[0]), Fd(ends[1])};
}

}  // namespace lb
