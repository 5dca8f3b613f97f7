#include "remote/relay/link.hpp"

namespace lb::remote {

Link::Link(wire::Channel channel) {
  auto [socket, received] = channel.release();
  socket_ = std::move(socket);
  incoming_.append(received);
  traffic_.in = received.size();
}

void Link::flush() {
  if (outgoing_.empty()) return;
  if (is_full() && !std::exchange(widened_, true)) wire::widen_for_bulk(fd());
  // After a failure the link is still read to its end, since the last frames say why it closed.
  const ssize_t sent = wire::send_some(fd(), outgoing_.bytes());
  if (sent > 0) traffic_.out += sent;
  outgoing_.drop(sent < 0 ? outgoing_.size() : sent);
}

pollfd Link::interest() const {
  return {closed_ ? -1 : fd(), static_cast<short>(flushed() ? POLLIN : POLLIN | POLLOUT), 0};
}

void Link::receive() {
  // Most tasks say little, and a large buffer would cost them a mapping of its own.
  const std::span<char> room =
      incoming_.room(std::clamp<size_t>(4 * traffic_.in, 4096, 2 * kBulkPiece));
  const ssize_t got = ::read(fd(), room.data(), room.size());
  if (got > 0) {
    incoming_.grow(got);
    traffic_.in += got;
  } else if (got == 0 || !wire::would_block()) {
    closed_ = true;
  }
}

std::optional<Frame> Link::next() {
  try {
    return wire::take_frame(incoming_);
  } catch (const wire::Error&) {
    closed_ = true;
    incoming_.drop(incoming_.size());
    return std::nullopt;
  }
}

}  // namespace lb::remote
