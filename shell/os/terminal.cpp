#include "shell/os/terminal.hpp"

#include <fcntl.h>

#include <cerrno>

#include "shell/os/signals.hpp"

namespace lb::shell {
namespace {

// An orphaned process group is never stopped, and would wait for ever.
constexpr int kMostTimesToStop = 100;

}  // namespace

void Terminal::acquire(bool interactive) {
  if (fd_) return;
  const Fd terminal(::open("/dev/tty", O_RDWR | O_CLOEXEC));
  if (!terminal) return;
  const auto in_foreground = [&] { return ::tcgetpgrp(terminal.get()) == ::getpgrp(); };
  for (int i = 0; interactive && i < kMostTimesToStop && !in_foreground(); ++i) ::kill(0, SIGTTIN);
  if (!in_foreground() || !fd_.copy_from(terminal.get())) return;
  original_group_ = ::getpgrp();
  if (interactive) ::setpgid(0, 0);
  own_group_ = ::getpgrp();
  take_back();
}

void Terminal::release() {
  if (fd_ && original_group_ != own_group_) {
    give_to(original_group_);
    ::setpgid(0, original_group_);
  }
  fd_.reset();
}

void Terminal::give_to(pid_t group) const {
  if (!fd_) return;
  const SignalBlock block;  // or SIGTTOU would stop a caller that is in the background
  ::tcsetpgrp(fd_.get(), group);
}

std::optional<termios> Terminal::modes() const {
  termios modes{};
  if (!fd_ || ::tcgetattr(fd_.get(), &modes) != 0) return std::nullopt;
  return modes;
}

void Terminal::set_modes(const std::optional<termios>& modes) const {
  if (fd_ && modes) set_terminal_modes(fd_.get(), *modes);
}

void set_terminal_modes(int fd, const termios& modes) {
  while (::tcsetattr(fd, TCSADRAIN, &modes) != 0 && errno == EINTR) continue;
}

}  // namespace lb::shell
