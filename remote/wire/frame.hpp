// Once a task runs, its connection carries frames: "KIND stream number length", a newline, and
// that many bytes. lbnet wraps whole connections in frames of the same form.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lb::wire {

constexpr size_t kLargestPayload = size_t{1} << 20;

enum class FrameKind {
  kData,
  kTook,
  kEnd,
  kShut,
  kSeek,
  kSignal,
  kStopped,
  kExit,
  kNoExec,
  kLost,
  kModes,
  kSize,
  kWant,
  kOpen,
  kClose,
  kPing,
  kBusy,
};

// The stream of a signal says whom it is for.
enum SignalTarget { kToTask, kToGroup, kToForeground };

struct Frame {
  FrameKind kind = FrameKind::kData;
  int stream = 0;
  int64_t number = 0;
  std::string_view payload;
};

// A queue of bytes that can be filled in place.
class ByteQueue {
 public:
  std::string_view bytes() const { return {storage_.get() + begin_, end_ - begin_}; }
  size_t size() const { return end_ - begin_; }
  bool empty() const { return begin_ == end_; }

  void append(std::string_view bytes);
  // Room for `size` more bytes, of which grow() then keeps the first ones.
  std::span<char> room(size_t size);
  void grow(size_t size) { end_ += size; }
  void drop(size_t size) { begin_ += size; }

 private:
  std::unique_ptr<char[]> storage_;
  size_t capacity_ = 0;
  size_t begin_ = 0;
  size_t end_ = 0;
};

void append_frame(ByteQueue& queue, const Frame& frame);
// Appends a DATA frame of what one read() of at most `most` bytes gives, and returns its result.
ssize_t read_into_frame(ByteQueue& queue, int stream, int fd, size_t most);
// The payload is valid until the queue next grows. Throws Error.
std::optional<Frame> take_frame(ByteQueue& queue);

}  // namespace lb::wire
