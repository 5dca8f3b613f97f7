#include "shell/state/output.hpp"

#include <poll.h>

#include <cerrno>
#include <optional>

#include "base/descriptors.hpp"
#include "base/io.hpp"

namespace lb::shell {

Output::Diversion::Diversion(Output& output, Route route)
    : output_(output), suspends_capture_(output.capturing_ && route.output != STDOUT_FILENO) {
  output.route_ = route;
  if (!suspends_capture_) return;
  output.capturing_ = false;
  captured_.swap(output.buffer_);
}

Output::Diversion::~Diversion() {
  output_.route_ = {};
  if (!suspends_capture_) return;
  output_.capturing_ = true;
  captured_.swap(output_.buffer_);
}

int Output::write(int fd, std::string_view text) {
  if (fd == Route::kNowhere) return 0;
  std::optional<SignalBlock> block;
  if (in_place) block.emplace(only(SIGPIPE) | only(SIGXFSZ));

  int error = 0;
  while (!text.empty() && error == 0) {
    // The signal may have come before the write, which it then would not interrupt.
    if (traps_->ending_signal() != 0 && !(events_now(fd, POLLOUT) & POLLOUT)) return EINTR;
    const ssize_t written = ::write(fd, text.data(), text.size());
    if (written < 0 && errno != EINTR)
      error = errno == EAGAIN && write_all(fd, std::exchange(text, "")) ? 0 : errno;
    if (written > 0) text.remove_prefix(written);
    if (error == 0 && !text.empty() && traps_->ending_signal() != 0) error = EINTR;
  }

  const int signal = error == EPIPE ? SIGPIPE : error == EFBIG ? SIGXFSZ : 0;
  if (in_place && signal != 0 && take_blocked_signal(signal) && !is_ignored(signal))
    raised_signal = signal;
  return error;
}

void Output::write_buffer() {
  if (const int error = write(route_.output, buffer_)) error_ = error;
  buffer_.clear();
}

void Output::write_error(std::string_view text) {
  flush();
  write(route_.errors, text);
}

}  // namespace lb::shell
