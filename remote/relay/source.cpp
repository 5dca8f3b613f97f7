#include "remote/relay/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace lb::remote {

Source::Source(Link& link, int id, Fd fd) : Stream(link, id, std::move(fd)) {
  make_nonblocking(this->fd());
}

std::optional<short> Source::interest() const {
  if (unwritten_ >= kStreamWindow || link().is_full()) return std::nullopt;
  return POLLIN;
}

void Source::ready(short /*events*/) { read_once(); }

size_t Source::read_once() {
  const ssize_t got = carry();
  if (got > 0) return got;
  if (got == 0 || !wire::would_block()) {
    send(FrameKind::kEnd);
    finish();
  }
  return 0;
}

// A whole pipe is taken at once, so that a write which was atomic stays in one piece.
ssize_t Source::carry() {
  if (piece_ < kBulkPiece && carried_ >= kBulkBegins) {
    piece_ = kBulkPiece;
    widen_pipe(fd(), kBulkPiece);
  }
  const ssize_t got = link().send_from(id(), fd(), piece_);
  carried_ += std::max<ssize_t>(got, 0);
  unwritten_ += std::max<ssize_t>(got, 0);
  return got;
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
  if (S_ISREG(type_)) window_ = wire::kLargestPayload;
}

std::optional<short> MeteredSource::interest() const {
  return offered_ == 0 ? std::optional<short>(POLLIN) : std::nullopt;
}

void MeteredSource::ready(short /*events*/) {
  if (S_ISFIFO(type_) && !drain_) {
    drain_.reset(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (drain_) copy_ = make_pipe().value_or(Pipe());
  }
  const ssize_t got = offer_more();
  if (got > 0 || (got < 0 && wire::would_block())) return;
  if (got < 0 && !S_ISSOCK(type_)) error_ = errno;
  send(FrameKind::kEnd);
  finish();
}

ssize_t MeteredSource::offer_more() {
  const size_t size = std::min<size_t>(window_ - offered_, wire::kLargestPayload);
  const auto block = std::make_unique_for_overwrite<char[]>(size);
  const ssize_t got = peek({block.get(), size});
  if (got <= 0) return got;
  offered_ += got;
  send(FrameKind::kData, 0, {block.get(), static_cast<size_t>(got)});
  return got;
}

// What follows the bytes that have been offered.
ssize_t MeteredSource::peek(std::span<char> room) {
  if (S_ISSOCK(type_)) return ::recv(fd(), room.data(), room.size(), MSG_PEEK | MSG_DONTWAIT);
  if (S_ISREG(type_))
    return ::pread(fd(), room.data(), room.size(), ::lseek(fd(), 0, SEEK_CUR) + offered_);
  if (!S_ISFIFO(type_) || (offered_ > 0 && unread_bytes(fd()) <= offered_)) return 0;
  const ssize_t copied = ::tee(fd(), copy_.write.get(), offered_ + room.size(), SPLICE_F_NONBLOCK);
  if (copied <= 0) return copied;
  discard(copy_.read.get(), std::min<int64_t>(copied, offered_));
  return copied > offered_ ? ::read(copy_.read.get(), room.data(), copied - offered_) : 0;
}

void MeteredSource::receive(const Frame& frame) {
  if (finished()) return;
  if (frame.kind == FrameKind::kShut) finish();
  if (frame.kind != FrameKind::kTook) return;
  consume(std::clamp<int64_t>(frame.number, 0, offered_));
  if (!bulk_ && consumed_ >= kBulkBegins) widen();
  // To wait until all has been read would leave the link idle for a round trip.
  if (bulk_ && offered_ > 0 && offered_ <= window_ * 3 / 4 && !S_ISSOCK(type_)) offer_more();
}

// Only what the pipe holds can be under way, since none of it may be taken out before it is read.
void MeteredSource::widen() {
  bulk_ = true;
  if (S_ISREG(type_)) window_ = kWidestWindow;
  if (!S_ISFIFO(type_)) return;
  constexpr int64_t kWanted = wire::kLargestPayload;
  window_ = std::min({widen_pipe(fd(), kWanted), widen_pipe(copy_.write.get(), kWanted), kWanted});
}

// Never waits: another reader may have taken the bytes meanwhile.
void MeteredSource::consume(int64_t count) {
  offered_ -= count;
  consumed_ += count;
  if (S_ISREG(type_)) {
    ::lseek(fd(), count, SEEK_CUR);
  } else if (S_ISFIFO(type_)) {
    discard(fd(), count);
  } else {
    char block[kPipeCapacity];
    for (ssize_t got = 0; count > 0 && (got = ::recv(fd(), block, count, MSG_DONTWAIT)) > 0;)
      count -= got;
  }
}

void MeteredSource::discard(int pipe, int64_t count) const {
  for (ssize_t got = 0; count > 0 && (got = ::splice(pipe, nullptr, drain_.get(), nullptr, count,
                                                     SPLICE_F_NONBLOCK)) > 0;)
    count -= got;
}

}  // namespace lb::remote
