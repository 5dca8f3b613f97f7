#pragma once

#include "remote/wire/message.hpp"

namespace lb::wire {

std::string encode(const Message& message);
// Takes exactly one message. Throws Error, which names the line.
Message decode(std::string_view text);
// One line of words by itself, escaped as in a message. Only encode_line() deals in the newline.
std::string encode_line(const Line& line);
Line decode_line(std::string_view text);

// Cuts a stream of bytes into messages.
class MessageBuffer {
 public:
  explicit MessageBuffer(size_t limit) : limit_(limit) {}

  void append(std::string_view bytes) { bytes_ += bytes; }
  std::string_view bytes() const { return bytes_; }
  bool empty() const { return bytes_.empty(); }
  size_t size() const { return bytes_.size(); }
  // Throws Error as soon as the bytes cannot be the start of a message within the limit.
  std::optional<Message> next();
  // What has arrived after the last message.
  std::string take_rest();

 private:
  size_t limit_;
  std::string bytes_;
  size_t searched_ = 0;
};

}  // namespace lb::wire
