#include "remote/wire/frame.hpp"

#include <unistd.h>

#include <utility>

#include "remote/wire/message.hpp"

namespace lb::wire {
namespace {

constexpr size_t kLongestHeader = 64;
constexpr std::string_view kKindNames[] = {"DATA", "TOOK", "EOFx", "SHUT", "SEEK", "SIGx",
                                           "STOP", "EXIT", "NOEX", "LOST", "MODE", "SIZE",
                                           "WANT", "OPEN", "CLOS", "PING", "BUSY"};

}  // namespace

void ByteQueue::append(std::string_view bytes) {
  bytes.copy(room(bytes.size()).data(), bytes.size());
  grow(bytes.size());
}

std::span<char> ByteQueue::room(size_t wanted) {
  if (empty()) begin_ = end_ = 0;
  if (capacity_ - end_ < wanted) {
    const std::string_view kept = bytes();
    std::unique_ptr<char[]> old;
    if (capacity_ < 2 * kept.size() + wanted) {
      capacity_ = 2 * (kept.size() + wanted);
      old = std::exchange(storage_, std::make_unique_for_overwrite<char[]>(capacity_));
    }
    std::char_traits<char>::move(storage_.get(), kept.data(), kept.size());
    begin_ = 0;
    end_ = kept.size();
  }
  return {storage_.get() + end_, wanted};
}

void append_frame(ByteQueue& queue, const Frame& frame) {
  queue.append(std::string(kKindNames[static_cast<size_t>(frame.kind)]) + ' ' +
               std::to_string(frame.stream) + ' ' + std::to_string(frame.number) + ' ' +
               std::to_string(frame.payload.size()) + '\n');
  queue.append(frame.payload);
}

// The length is padded with zeros, so that the bytes can be read straight into their place.
ssize_t read_into_frame(ByteQueue& queue, int stream, int fd, size_t most) {
  std::string header = "DATA " + std::to_string(stream) + " 0 0000000\n";
  const std::span<char> room = queue.room(header.size() + most);
  const ssize_t got = ::read(fd, room.data() + header.size(), most);
  if (got <= 0) return got;
  const std::string length = std::to_string(got);
  header.replace(header.size() - 1 - length.size(), length.size(), length);
  queue.grow(header.copy(room.data(), header.size()) + got);
  return got;
}

std::optional<Frame> take_frame(ByteQueue& queue) {
  const std::string_view bytes = queue.bytes();
  const size_t newline = bytes.substr(0, kLongestHeader).find('\n');
  if (newline == std::string_view::npos) {
    if (bytes.size() < kLongestHeader) return std::nullopt;
    throw Error("a frame's header is too long");
  }
  const Line header = prose(bytes.substr(0, newline));
  const auto size = header.number<size_t>(3);
  if (size > kLargestPayload) throw Error("a frame is too large");
  if (bytes.size() < newline + 1 + size) return std::nullopt;
  queue.drop(newline + 1 + size);
  return Frame{header.choice<FrameKind>(0, kKindNames), header.number<int>(1),
               header.number<int64_t>(2), bytes.substr(newline + 1, size)};
}

}  // namespace lb::wire
