#include "remote/relay/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace lb::remote {

Source::Source(Link& link, int id, Fd fd) : Stream(link, id, std::move(fd)) {
  make_nonblocking(this->fd());
}

std::optional<short> Source::interest() const {
  return unwritten_ < kStreamWindow ? std::optional<short>(POLLIN) : std::nullopt;
}

void Source::ready(short /*events*/) { read_once(); }

// A whole pipe is taken at once, so that a write which was atomic stays in one piece.
size_t Source::read_once() {
  char block[kPipeCapacity];
  const ssize_t got = ::read(fd(), block, sizeof block);
  if (got > 0) {
    forward({block, static_cast<size_t>(got)});
    return got;
  }
  if (got == 0 || !wire::would_block()) {
    send(FrameKind::kEnd);
    finish();
  }
  return 0;
}

void Source::forward(std::string_view bytes) {
  unwritten_ += std::ssize(bytes);
  send(FrameKind::kData, 0, bytes);
}

void Source::receive(const Frame& frame) {
  if (frame.kind == FrameKind::kTook) unwritten_ -= frame.number;
  if (frame.kind != FrameKind::kShut) return;
  answered_ = true;
  overran_ = frame.number != 0;
  finish();
}

// The task's last output fits in its pipe. Anything beyond that comes from its children.
void Source::task_ended() {
  for (int64_t left = kStreamWindow; left > 0 && !finished();) {
    const size_t got = read_once();
    if (got == 0) break;
    left -= static_cast<int64_t>(got);
  }
}

MeteredSource::MeteredSource(Link& link, int id, Fd fd) : Stream(link, id, std::move(fd)) {
  struct stat status {};
  ::fstat(this->fd(), &status);
  type_ = status.st_mode;
  if (S_ISFIFO(type_)) copy_ = make_pipe().value_or(Pipe());
}

std::optional<short> MeteredSource::interest() const {
  return offered_ == 0 ? std::optional<short>(POLLIN) : std::nullopt;
}

void MeteredSource::ready(short /*events*/) {
  const size_t size = S_ISREG(type_) ? wire::kLargestPayload : kPipeCapacity;
  const auto block = std::make_unique_for_overwrite<char[]>(size);
  const ssize_t got = peek({block.get(), size});
  if (got > 0) {
    offered_ = got;
    send(FrameKind::kData, 0, {block.get(), static_cast<size_t>(got)});
  } else if (got == 0 || !wire::would_block()) {
    if (got < 0 && !S_ISSOCK(type_)) error_ = errno;
    send(FrameKind::kEnd);
    finish();
  }
}

ssize_t MeteredSource::peek(std::span<char> room) {
  if (S_ISSOCK(type_)) return ::recv(fd(), room.data(), room.size(), MSG_PEEK | MSG_DONTWAIT);
  if (S_ISREG(type_)) return ::pread(fd(), room.data(), room.size(), ::lseek(fd(), 0, SEEK_CUR));
  if (!S_ISFIFO(type_)) return 0;
  const ssize_t copied = ::tee(fd(), copy_.write.get(), room.size(), SPLICE_F_NONBLOCK);
  return copied > 0 ? ::read(copy_.read.get(), room.data(), copied) : copied;
}

void MeteredSource::receive(const Frame& frame) {
  if (finished()) return;
  if (frame.kind == FrameKind::kTook) consume(std::clamp<int64_t>(frame.number, 0, offered_));
  if (frame.kind == FrameKind::kShut) finish();
}

// Never waits: another reader may have taken the bytes meanwhile.
void MeteredSource::consume(int64_t count) {
  offered_ -= count;
  if (S_ISREG(type_)) {
    ::lseek(fd(), count, SEEK_CUR);
    return;
  }
  char block[kPipeCapacity];
  while (count > 0) {
    ssize_t got = S_ISSOCK(type_) ? ::recv(fd(), block, count, MSG_DONTWAIT)
                                  : ::splice(fd(), nullptr, copy_.write.get(), nullptr, count,
                                             SPLICE_F_NONBLOCK);
    if (got > 0 && S_ISFIFO(type_)) got = ::read(copy_.read.get(), block, got);
    if (got <= 0) return;
    count -= got;
  }
}

}  // namespace lb::remote
