#include "remote/relay/sink.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <climits>
#include <utility>

#include "base/processes.hpp"

namespace lb::remote {
namespace {

// As much as a pipe takes without blocking or mixing it with other writers' bytes. The task's own
// writes can no longer be told apart, but those that matter end in a newline. A longer line
// cannot stay whole in any case, and so may go at once where that does not block.
std::string_view atomic_piece(std::string_view bytes, bool may_block) {
  if (bytes.size() <= PIPE_BUF) return bytes;
  const size_t newline = bytes.substr(0, PIPE_BUF).rfind('\n');
  if (newline != std::string_view::npos) return bytes.substr(0, newline + 1);
  return bytes.substr(0, may_block ? PIPE_BUF : std::min(bytes.find('\n'), bytes.size() - 1) + 1);
}

}  // namespace

Sink::Sink(Link& link, int id, Fd fd, Sharing sharing)
    : Stream(link, id, std::move(fd)), sharing_(sharing) {
  struct stat status {};
  ::fstat(this->fd(), &status);
  type_ = status.st_mode;
  may_block_ = sharing_ == Sharing::kShared;
  if (!may_block_) make_nonblocking(this->fd());
}

// Even with no events asked for, poll tells when the reader has gone.
std::optional<short> Sink::interest() const { return has_backlog() ? POLLOUT : 0; }

void Sink::ready(short events) {
  if (has_backlog()) {
    drain();
  } else if ((events & ~POLLOUT) != 0) {
    close();
  }
}

void Sink::receive(const Frame& frame) {
  if (frame.kind == FrameKind::kEnd) source_ended_ = true;
  if (frame.kind == FrameKind::kData) {
    received_ += std::ssize(frame.payload);
    if (received_ >= kBulkBegins && !std::exchange(bulk_, true)) prepare_for_bulk();
    if (!has_backlog()) widen_if_starved();
    const size_t written = has_backlog() ? 0 : write_some(frame.payload);
    if (finished()) {
      dropped_ = true;
    } else if (written < frame.payload.size()) {
      backlog_.append(frame.payload.substr(written));
      pieces_.push_back(frame.payload.size() - written);
    }
  }
  if (source_ended_ && !has_backlog() && !finished()) close();
}

void Sink::task_ended() {
  if ((events_now(fd(), 0) & POLLERR) != 0) close();
}

void Sink::drain() {
  while (has_backlog()) {
    const size_t written = write_some(backlog_.bytes().substr(0, pieces_.front()));
    if (finished()) return;
    backlog_.drop(written);
    if ((pieces_.front() -= written) > 0) return;
    pieces_.pop_front();
  }
  if (source_ended_) close();
}

size_t Sink::write_some(std::string_view bytes) {
  size_t total = 0;
  while (total < bytes.size() && !finished()) {
    const ssize_t written = write_once(bytes.substr(total));
    if (written > 0) {
      total += written;
      wrote(written);
    } else if (written == 0 || wire::would_block()) {
      break;
    } else {
      if (errno != EPIPE && errno != ECONNRESET) error_ = errno;
      dropped_ = true;
      close();
    }
  }
  return total;
}

// O_NONBLOCK on a shared description would surprise the other processes that use it.
ssize_t Sink::write_once(std::string_view bytes) {
  if (S_ISSOCK(type_)) return wire::send_some(fd(), bytes);
  if (sharing_ == Sharing::kShared && !S_ISREG(type_)) {
    if (may_block_ && events_now(fd(), POLLOUT) == 0) return 0;
    bytes = atomic_piece(bytes, may_block_);
  }
  return ::write(fd(), bytes.data(), bytes.size());
}

void Sink::prepare_for_bulk() {
  if (!S_ISFIFO(type_)) return;
  widen_pipe(fd(), kBulkPiece);
  if (sharing_ == Sharing::kOwn) return;
  // With a description of its own, it need not poll before each piece.
  const Fd own(::open(descriptor_path(fd()).c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
  may_block_ = !own || ::dup3(own.get(), fd(), O_CLOEXEC) < 0;
}

void Sink::wrote(int64_t count) {
  last_written_ = wire::Clock::now();
  unreported_ += count;
  if (unreported_ >= kStreamWindow / 8) send(FrameKind::kTook, std::exchange(unreported_, 0));
}

// A long stream that leaves its reader waiting may be held up by the window, on a long link.
void Sink::widen_if_starved() {
  constexpr wire::Milliseconds kLongWait{2};
  if (received_ <= window_ || window_ >= kWidestWindow ||
      wire::Clock::now() - last_written_ < kLongWait)
    return;
  window_ += kStreamWindow;
  unreported_ += kStreamWindow;
}

void Sink::close() {
  dropped_ = dropped_ || has_backlog();
  backlog_ = {};
  pieces_.clear();
  if (!source_ended_ || owes_receipt_) send(FrameKind::kShut, overran() ? 1 : 0);
  finish();
}

MeteredSink::MeteredSink(Link& link, int id, Fd fd, Fd gauge)
    : Sink(link, id, std::move(fd), Sharing::kOwn), gauge_(std::move(gauge)) {
  ::fcntl(this->fd(), F_SETOWN, ::getpid());
  ::fcntl(this->fd(), F_SETFL, O_NONBLOCK | O_ASYNC);
}

void MeteredSink::measure() {
  if (!is_waiting()) return;
  const int64_t taken = offered_ - unread_bytes(gauge_ ? gauge_.get() : fd());
  if (taken <= 0) return;
  offered_ -= taken;
  send(FrameKind::kTook, taken);
}

void MeteredSink::close() {
  measure();
  if (gauge_) ::shutdown(fd(), SHUT_WR);
  gauge_.reset();
  Sink::close();
}

}  // namespace lb::remote
