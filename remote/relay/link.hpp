#pragma once

#include <poll.h>

#include "remote/relay/receipt.hpp"
#include "remote/wire/channel.hpp"
#include "remote/wire/frame.hpp"

namespace lb::remote {

using wire::Frame;
using wire::FrameKind;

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
  void flush();
  pollfd interest() const;
  void receive();
  std::optional<Frame> next();

 private:
  Fd socket_;
  wire::ByteQueue incoming_;
  wire::ByteQueue outgoing_;
  Traffic traffic_;
  bool closed_ = false;
};

}  // namespace lb::remote
