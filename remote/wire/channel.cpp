#include "remote/wire/channel.hpp"

#include <poll.h>

#include "base/descriptors.hpp"

namespace lb::wire {

Channel::Channel(Fd socket, std::string_view received) : socket_(std::move(socket)) {
  buffer_.append(received);
}

bool Channel::send(const Message& message, Milliseconds patience) {
  return send_encoded(encode(message), patience);
}

bool Channel::send_encoded(std::string_view text, Milliseconds patience) {
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t sent = send_some(fd(), rest);
    if (sent < 0 || (sent == 0 && !wait_for(fd(), POLLOUT, patience))) return false;
    rest.remove_prefix(sent);
  }
  return true;
}

std::optional<Message> Channel::receive(Milliseconds patience) {
  ended_ = ended_ || !is_open();
  try {
    while (!ended_) {
      if (auto message = buffer_.next()) return message;
      if (!wait_for(fd(), POLLIN, patience)) break;
      char block[16384];
      const ssize_t got = ::read(fd(), block, sizeof block);
      if (got > 0) buffer_.append({block, static_cast<size_t>(got)});
      ended_ = got == 0 || (got < 0 && !would_block());
    }
  } catch (const Error&) {
    ended_ = true;
  }
  return std::nullopt;
}

void Channel::avoid(std::span<const int> numbers) {
  if (contains(numbers, fd())) socket_ = duplicate_high(fd(), numbers);
}

std::pair<Fd, std::string> Channel::release() { return {std::move(socket_), buffer_.take_rest()}; }

}  // namespace lb::wire
