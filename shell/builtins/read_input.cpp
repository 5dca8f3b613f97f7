#include "shell/builtins/read_input.hpp"

#include <poll.h>
#include <termios.h>

#include <bit>

#include "shell/exec/trap_actions.hpp"

namespace lb::shell {
namespace {

using Result = LineReader::Result;

constexpr int kTimedOut = kSignalled + SIGALRM;

// Turns flags of a terminal off while it lives.
class TerminalFlags {
 public:
  TerminalFlags(int fd, tcflag_t off) : fd_(off != 0 && ::tcgetattr(fd, &before_) == 0 ? fd : -1) {
    if (fd_ < 0) return;
    termios changed = before_;
    changed.c_lflag &= ~off;
    if (off & ICANON) changed.c_cc[VMIN] = 1, changed.c_cc[VTIME] = 0;
    ::tcsetattr(fd_, TCSADRAIN, &changed);
  }
  TerminalFlags(const TerminalFlags&) = delete;
  ~TerminalFlags() {
    if (fd_ >= 0) ::tcsetattr(fd_, TCSADRAIN, &before_);
  }

 private:
  termios before_;
  int fd_;
};

class Reader {
 public:
  Reader(Shell& shell, const ReadRequest& request, InputLine& line)
      : shell_(shell), request_(request), line_(line) {
    if (request.seconds)
      deadline_ = monotonic_microseconds() + static_cast<int64_t>(*request.seconds * 1e6);
  }

  Outcome by_lines() {
    for (size_t start = 0;;) {
      const Result result = await_input()
                                ? shell_.input.read(request_.delimiter, line_.text, request_.fd)
                                : Result::Interrupted;
      if (result == Result::Failed) throw system_error("cannot read", kMisuse);
      if (result == Result::Interrupted) {
        if (const auto outcome = attend_to_signals()) return *outcome;
        continue;
      }
      if (line_.text.find('\0', start) != std::string::npos ||
          (!request_.raw && line_.text.find('\\', start) != std::string::npos)) {
        const std::string piece = line_.text.substr(start);
        line_.text.resize(start);
        for (const char c : piece) add(c);
      }
      if (result == Result::End) return kFailure;
      if (!escaping_) return 0;
      add(request_.delimiter);
      start = line_.text.size();
    }
  }

  Outcome by_bytes() {
    while (characters_ < request_.most_characters.value_or(SIZE_MAX) || bytes_missing_ > 0) {
      pollfd readable{request_.fd, POLLIN, 0};
      const int64_t left =
          deadline_ ? std::max<int64_t>(*deadline_ - monotonic_microseconds() + 999, 0) / 1000 : -1;
      errno = EINTR;
      const int ready =
          !deadline_ && !await_input()
              ? -1
              : ::poll(&readable, 1, static_cast<int>(std::min<int64_t>(left, INT32_MAX)));
      if (ready == 0 || left == 0) return kTimedOut;
      char c = 0;
      const ssize_t got = ready < 0 ? -1 : ::read(request_.fd, &c, 1);
      if (got == 0) return kFailure;
      if (got > 0 && c == request_.delimiter && !escaping_ && !request_.ignores_delimiter) break;
      if (got > 0) {
        add(c);
      } else if (errno != EINTR && errno != EAGAIN) {
        throw system_error("cannot read", kMisuse);
      } else if (const auto outcome = attend_to_signals()) {
        return *outcome;
      }
    }
    return 0;
  }

 private:
  // False if a signal comes first. At the prompt, not even one that comes just before the wait may
  // be missed; elsewhere that is not worth three more system calls a line.
  bool await_input() const {
    if (!shell_.is_prompting()) return !any_signal_pending || interrupting_signal(shell_) == 0;
    const SignalBlock block;
    return interrupting_signal(shell_) == 0 && block.await_signal(request_.fd);
  }

  void add(char c) {
    const bool escaped = std::exchange(escaping_, c == '\\' && !escaping_ && !request_.raw);
    if (escaped && c == '\n' && shell_.is_prompting() && ::isatty(request_.fd)) {
      write_all(STDERR_FILENO, shell_.value_of("PS2").text());
    }
    if (escaping_ || c == '\0' || (escaped && c == '\n')) return;
    if (escaped) line_.escaped.push_back(line_.text.size());
    line_.text += c;
    const int leading_ones = std::countl_one(static_cast<unsigned char>(c));
    if (leading_ones == 1 && bytes_missing_ > 0) {
      --bytes_missing_;
    } else {
      ++characters_;
      bytes_missing_ =
          leading_ones > 1 && leading_ones <= 4 && shell_.locale.is_utf8() ? leading_ones - 1 : 0;
    }
  }

  // A trap does not end the reading, which would lose half a line, unless POSIX mode asks for it.
  std::optional<Outcome> attend_to_signals() {
    const int signal = interrupting_signal(shell_);
    if (signal == 0) return std::nullopt;
    if (shell_.options.posix && signal != SIGCHLD) return kSignalled + signal;
    const Outcome outcome = run_pending_traps(shell_, shell_.status);
    return outcome.jumps() ? std::optional(outcome) : std::nullopt;
  }

  Shell& shell_;
  const ReadRequest& request_;
  InputLine& line_;
  std::optional<int64_t> deadline_;
  bool escaping_ = false;
  size_t characters_ = 0;
  int bytes_missing_ = 0;
};

}  // namespace

Outcome read_input(Shell& shell, const ReadRequest& request, InputLine& line) {
  const bool needs_no_newline = request.most_characters || request.delimiter != '\n';
  const TerminalFlags flags(request.fd,
                            (request.silent ? ECHO : 0) | (needs_no_newline ? ICANON : 0));
  if (!request.prompt.empty() && ::isatty(request.fd)) write_all(STDERR_FILENO, request.prompt);
  Reader reader(shell, request, line);
  return request.most_characters || request.seconds ? reader.by_bytes() : reader.by_lines();
}

}  // namespace lb::shell
