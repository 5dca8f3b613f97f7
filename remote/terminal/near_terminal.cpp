#include "remote/terminal/near_terminal.hpp"

#include <csignal>
#include <utility>

#include "remote/terminal/terminal_modes.hpp"

namespace lb::remote {

constexpr int64_t kLongestLine = 4096;

NearTerminal::NearTerminal(Link& link, int id, Fd fd, std::string modes)
    : Stream(link, id, std::move(fd)), first_modes_(std::move(modes)) {}

bool NearTerminal::in_foreground() const {
  const pid_t group = ::tcgetpgrp(fd());
  return group <= 0 || group == ::getpgrp();
}

std::optional<short> NearTerminal::interest() const {
  return wanted_ > 0 && in_foreground() ? std::optional<short>(POLLIN) : std::nullopt;
}

void NearTerminal::ready(short /*events*/) {
  if (!in_foreground()) return;
  const std::string keys = read_keys();
  wanted_ = 0;
  send(keys.empty() ? FrameKind::kEnd : FrameKind::kData, 0, keys);
}

std::string NearTerminal::read_keys() {
  std::string keys(wanted_, '\0');
  if ((modes_of(fd()).c_lflag & ICANON) != 0) {
    keys.resize(std::max<ssize_t>(::read(fd(), keys.data(), keys.size()), 0));
    return keys;
  }
  // A line's end may end the task, and what follows it would then be lost.
  size_t count = 0;
  while (count < keys.size() && (count == 0 || unread_bytes(fd()) > 0) &&
         ::read(fd(), &keys[count], 1) == 1) {
    const char key = keys[count++];
    if (key == '\n' || key == '\r') break;
  }
  keys.resize(count);
  return keys;
}

// A background job that reads or sets its terminal is stopped; the signal reaches the task by way
// of the stand-in, like any other.
void NearTerminal::receive(const Frame& frame) {
  if (finished()) return;
  if (frame.kind == FrameKind::kWant) {
    wanted_ = std::clamp<int64_t>(frame.number, 0, kLongestLine);
    if (frame.payload == "read" && !in_foreground()) ::kill(0, SIGTTIN);
  } else if (frame.kind == FrameKind::kModes) {
    pending_modes_ = frame.payload;
    apply_modes();
  }
}

void NearTerminal::apply_modes() {
  if (pending_modes_.empty()) return;
  if (in_foreground()) {
    set_modes(fd(), std::exchange(pending_modes_, {}));
    changed_ = true;
  } else {
    ::kill(0, SIGTTOU);
  }
}

void NearTerminal::send_size() {
  if (!finished()) send(FrameKind::kSize, 0, terminal_state(fd()).size);
}

void NearTerminal::continued() {
  if (finished()) return;
  send_size();
  apply_modes();
  // A job that began in the background may have got the modes of the shell's line editor.
  if (changed_ || !in_foreground()) return;
  first_modes_ = modes_text(modes_of(fd()));
  send(FrameKind::kModes, 0, first_modes_);
}

void NearTerminal::restore_modes() {
  if (!finished() && changed_ && in_foreground()) set_modes(fd(), first_modes_);
}

}  // namespace lb::remote
