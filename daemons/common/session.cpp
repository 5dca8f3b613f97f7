#include "daemons/common/session.hpp"

namespace lb::daemons {

Session::Session(EventLoop& loop, Fd socket, size_t limit, Handlers handlers)
    : watch_(loop, std::move(socket), [this] { on_ready(); }),
      handlers_(std::move(handlers)),
      incoming_(limit) {
  watch_.await_input();
}

void Session::send(const wire::Message& message) {
  constexpr size_t kMostUnsent = 4 << 20;
  if (!is_open() || said_last_) return;
  if (outgoing_.size() > kMostUnsent) {
    ::shutdown(fd(), SHUT_RDWR);
    outgoing_.clear();
    return;
  }
  outgoing_ += wire::encode(message);
  flush();
}

// Closing at once would make a client that is still writing fail before it had read the reason.
void Session::send_last(const wire::Message& message) {
  send(message);
  said_last_ = true;
  incoming_.take_rest();
  flush();
}

wire::Channel Session::detach() {
  if (!is_open()) return {};
  const auto self = shared_from_this();
  wire::Channel channel(watch_.release(), incoming_.take_rest());
  handlers_.on_end(*this);
  return channel;
}

void Session::on_ready() {
  const auto self = shared_from_this();
  flush();
  if (!input_ended_) read_some();
  if (!input_ended_) {
    watch_.await_input();
  } else if (outgoing_.empty()) {
    close();
  }
}

void Session::flush() {
  if (!outgoing_.empty()) {
    const ssize_t sent = wire::send_some(fd(), outgoing_);
    outgoing_.erase(0, sent < 0 ? outgoing_.size() : sent);
  }
  if (!outgoing_.empty()) {
    watch_.await_room();
  } else if (said_last_) {
    ::shutdown(fd(), SHUT_WR);
  }
}

void Session::read_some() {
  char block[65536];
  const ssize_t got = ::read(fd(), block, sizeof block);
  input_ended_ = got == 0 || (got < 0 && !wire::would_block());
  if (said_last_) return;
  if (got > 0) incoming_.append({block, static_cast<size_t>(got)});
  dispatch();
}

void Session::dispatch() {
  try {
    while (const auto message = incoming_.next()) handlers_.on_message(*this, *message);
    if (input_ended_ && is_mid_message()) throw wire::Error("ENDx is missing");
  } catch (const wire::Error& error) {
    handlers_.on_error(*this, error.what());
  }
}

}  // namespace lb::daemons
