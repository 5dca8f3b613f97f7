#pragma once

#include <poll.h>

#include "remote/wire/channel.hpp"
#include "remote/wire/frame.hpp"

namespace lb::remote {

using wire::Frame;
using wire::FrameKind;

struct Traffic {
  uint64_t in = 0;
  uint64_t out = 0;
};

// How much a busy stream moves at a time.
constexpr size_t kBulkPiece = size_t{1} << 18;

// A connection that carries frames. It never blocks, and it is always read: each stream's credit
// bounds what can pile up, so a signal is never stuck behind data that nobody wants yet.
class Link {
 public:
  explicit Link(wire::Channel channel);

  int fd() const { return socket_.get(); }
  // The other end has gone. Frames that it sent before may still be waiting in next().
  bool closed() const { return closed_; }
  bool flushed() const { return outgoing_.empty(); }
  // What is waiting to go out counts as sent.
  Traffic traffic() const { return {traffic_.in, traffic_.out + outgoing_.size()}; }

  void send(const Frame& frame) { wire::append_frame(outgoing_, frame); }
  // See wire::read_into_frame().
  ssize_t send_from(int stream, int fd, size_t most) {
    return wire::read_into_frame(outgoing_, stream, fd, most);
  }
  // Reading further ahead would only make signals wait, and the caches cold.
  bool is_full() const { return outgoing_.size() >= kBulkPiece; }
  void flush();
  pollfd interest() const;
  void receive();
  std::optional<Frame> next();

 private:
  Fd socket_;
  wire::ByteQueue incoming_;
  wire::ByteQueue outgoing_;
  Traffic traffic_;
  bool widened_ = false;
  bool closed_ = false;
};

}  // namespace lb::remote
