// A terminal's modes and size as text.
#pragma once

#include <termios.h>

#include "base/fd.hpp"
#include "remote/wire/launch.hpp"

namespace lb::remote {

Fd open_controlling_terminal();
// Tells terminals apart, even behind /dev/tty. No value for anything else, a pty's master included.
std::optional<unsigned> terminal_device(int fd);

wire::TerminalState terminal_state(int fd);
termios modes_of(int fd);
// EXTPROC is the relay's own business: it is left out of the text, and left as it is by setting.
std::string modes_text(const termios& modes);
// These throw wire::Error.
void set_modes(int fd, std::string_view text);
void set_size(int fd, std::string_view text);

}  // namespace lb::remote
