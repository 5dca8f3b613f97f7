#pragma once

#include <sys/types.h>
#include <termios.h>

#include <optional>

#include "shell/os/descriptors.hpp"

namespace lb::shell {

// The controlling terminal, as job control uses it. Without one, every call does nothing.
class Terminal {
 public:
  explicit Terminal(Descriptors& descriptors) : fd_(descriptors) {}

  // An interactive shell waits until it is in the foreground, and makes a process group of its own.
  // Any other takes the terminal only if it is in the foreground now.
  void acquire(bool interactive);
  // Leaves the terminal and the process group as acquire() found them.
  void release();
  // In a subshell.
  void forget() { fd_.reset(); }

  void give_to(pid_t group) const;
  void take_back() const { give_to(own_group_); }

  std::optional<termios> modes() const;
  void set_modes(const std::optional<termios>& modes) const;

 private:
  Descriptors::Private fd_;
  pid_t own_group_ = 0;
  pid_t original_group_ = 0;
};

// Once what has been written is out.
void set_terminal_modes(int fd, const termios& modes);

}  // namespace lb::shell
