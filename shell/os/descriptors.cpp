#include "shell/os/descriptors.hpp"

#include <fcntl.h>

#include <cerrno>

#include "base/descriptors.hpp"

namespace lb::shell {
namespace {

Fd private_copy(int fd) { return duplicate(fd, Descriptors::kFirstPrivate); }

bool move_aside(Fd& fd) {
  Fd moved = private_copy(fd.get());
  if (!moved) return false;
  fd = std::move(moved);
  return true;
}

}  // namespace

bool Descriptors::Private::copy_from(int fd) {
  reset();
  fd_ = private_copy(fd);
  if (fd_) table_.private_.push_back(&fd_);
  return static_cast<bool>(fd_);
}

void Descriptors::Private::reset() {
  if (fd_) std::erase(table_.private_, &fd_);
  fd_.reset();
}

bool Descriptors::vacate(int fd) {
  if (fd < kFirstPrivate) return true;
  for (Saved& saved : saved_) {
    if (saved.copy.get() == fd) return move_aside(saved.copy);
  }
  for (Fd* own : private_) {
    if (own->get() == fd) return move_aside(*own);
  }
  return true;
}

bool Descriptors::save(int fd) {
  note_change(fd);
  if (!vacate(fd)) return false;
  Fd copy = private_copy(fd);
  if (!copy && errno != EBADF) return false;
  saved_.push_back({fd, std::move(copy)});
  return true;
}

void Descriptors::restore(size_t mark) {
  for (; saved_.size() > mark; saved_.pop_back()) {
    Saved& saved = saved_.back();
    note_change(saved.fd);
    vacate(saved.fd);  // the number may have been free for a while
    if (saved.copy) {
      ::dup2(saved.copy.get(), saved.fd);
    } else {
      ::close(saved.fd);
    }
  }
}

int Descriptors::as_it_was(int fd, size_t mark) const {
  for (size_t i = mark; i < saved_.size(); ++i) {
    if (saved_[i].fd == fd) return saved_[i].copy.get();
  }
  return fd;
}

bool Descriptors::is_open_for_scripts(int fd) { return ::fcntl(fd, F_GETFD) == 0; }

bool move_descriptor(Fd from, int to) {
  if (from.get() == to) return ::fcntl(from.release(), F_SETFD, 0) == 0;
  return ::dup2(from.get(), to) == to;
}

std::optional<Pipe> make_high_pipe() {
  std::optional<Pipe> pipe = make_pipe();
  if (!pipe) return pipe;
  for (Fd* end : {&pipe->read, &pipe->write}) {
    if (end->get() <= STDERR_FILENO && !move_aside(*end)) return std::nullopt;
  }
  return pipe;
}

}  // namespace lb::shell
