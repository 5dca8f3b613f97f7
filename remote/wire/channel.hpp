#pragma once

#include "remote/wire/codec.hpp"
#include "remote/wire/socket.hpp"

namespace lb::wire {

// A conversation in messages, for programs that can afford to wait.
class Channel {
 public:
  static constexpr Milliseconds kForever = std::chrono::hours(24 * 20);

  Channel() = default;
  // `received` was read from the socket already.
  explicit Channel(Fd socket, std::string_view received = {});

  bool is_open() const { return static_cast<bool>(socket_); }
  int fd() const { return socket_.get(); }
  // What has arrived after the last message.
  std::string_view received() const { return buffer_.bytes(); }
  // True once the other end has closed, or has sent what is not a message.
  bool ended() const { return ended_; }

  // False if the message did not leave whole.
  bool send(const Message& message, Milliseconds patience = kForever);
  bool send_encoded(std::string_view text, Milliseconds patience);
  // No value if time ran out or the conversation ended.
  std::optional<Message> receive(Milliseconds patience = kForever);
  // Renumbers the descriptor if it has one of these numbers.
  void avoid(std::span<const int> numbers);
  // For going on in frames: the socket, and what has arrived after the last message.
  std::pair<Fd, std::string> release();

 private:
  Fd socket_;
  MessageBuffer buffer_{kLargestRequest};
  bool ended_ = false;
};

}  // namespace lb::wire
