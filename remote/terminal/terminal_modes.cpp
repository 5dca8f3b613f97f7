#include "remote/terminal/terminal_modes.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>

namespace lb::remote {
namespace {

std::string as_text(const wire::Line& line) { return join_words(line.words_from(0)); }

}  // namespace

Fd open_controlling_terminal() { return Fd(::open("/dev/tty", O_RDWR | O_NOCTTY | O_CLOEXEC)); }

std::optional<unsigned> terminal_device(int fd) {
  unsigned device = 0;
  unsigned pty_number = 0;
  if (::ioctl(fd, TIOCGDEV, &device) != 0 || ::ioctl(fd, TIOCGPTN, &pty_number) == 0)
    return std::nullopt;
  return device;
}

wire::TerminalState terminal_state(int fd) {
  winsize size{};
  ::ioctl(fd, TIOCGWINSZ, &size);
  return {modes_text(modes_of(fd)),
          as_text(wire::Line::of(size.ws_row, size.ws_col, size.ws_xpixel, size.ws_ypixel))};
}

termios modes_of(int fd) {
  termios modes{};
  ::tcgetattr(fd, &modes);
  return modes;
}

std::string modes_text(const termios& modes) {
  wire::Line line =
      wire::Line::of(modes.c_iflag, modes.c_oflag, modes.c_cflag, modes.c_lflag & ~EXTPROC);
  for (const cc_t character : modes.c_cc) line.add(character);
  return as_text(line);
}

void set_modes(int fd, std::string_view text) {
  const wire::Line line = wire::prose(text);
  termios modes = modes_of(fd);
  modes.c_iflag = line.number<tcflag_t>(0);
  modes.c_oflag = line.number<tcflag_t>(1);
  modes.c_cflag = line.number<tcflag_t>(2);
  modes.c_lflag = line.number<tcflag_t>(3) | (modes.c_lflag & EXTPROC);
  for (size_t i = 0; i < NCCS; ++i) modes.c_cc[i] = line.number<cc_t>(4 + i);
  ::tcsetattr(fd, TCSANOW, &modes);
}

void set_size(int fd, std::string_view text) {
  const wire::Line line = wire::prose(text);
  const winsize size{line.number<uint16_t>(0), line.number<uint16_t>(1), line.number<uint16_t>(2),
                     line.number<uint16_t>(3)};
  ::ioctl(fd, TIOCSWINSZ, &size);
}

}  // namespace lb::remote
