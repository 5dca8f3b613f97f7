#include "shell/builtins/read_input.hpp"

#include <poll.h>
#include <termios.h>

#include <bit>

#include "shell/exec/trap_actions.hpp"
#include "shell/line/editor.hpp"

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
    set_terminal_modes(fd_, changed);
  }
  TerminalFlags(const TerminalFlags&) = delete;
  ~TerminalFlags() {
    if (fd_ >= 0) set_terminal_modes(fd_, before_);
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

  Outcome run() {
    while (characters_ < request_.most_characters.value_or(SIZE_MAX) || bytes_missing_ > 0) {
      const size_t start = line_.text.size();
      const std::optional<Result> result = read_part();
      if (!result) {
        shell_.jobs.poll();  // it often stands in for `sleep`
        return kTimedOut;
      }
      if (result == Result::Failed) throw system_error("cannot read", kMisuse);
      if (result == Result::End) return kFailure;
      if (result == Result::Interrupted) {
        if (const auto outcome = attend_to_signals()) return *outcome;
        continue;
      }
      examine(start);
      if (result == Result::Part) continue;
      if (!escaping_ && !request_.ignores_delimiter) break;
      add(request_.delimiter);
    }
    return 0;
  }

  Outcome with_editor() {
    const Result result = Editor(shell_).read(std::string(request_.prompt), line_.text, [&] {
      Editor::insert(std::string(request_.proposal));
    });
    examine(0);
    if (result == Result::Interrupted) return kSignalled + SIGINT;
    return result == Result::Line ? 0 : kFailure;
  }

 private:
  // Nothing if the time is up.
  std::optional<Result> read_part() {
    LineReader& input = shell_.input;
    if (deadline_ && monotonic_microseconds() >= *deadline_) return std::nullopt;
    if (!input.is_ready(request_.fd) &&
        !(deadline_ ? await_input_until(*deadline_) : await_input()))
      return Result::Interrupted;
    // Each character that is still wanted takes at least a byte.
    const size_t most = request_.most_characters.value_or(SIZE_MAX) - characters_;
    return input.read_part(request_.delimiter, line_.text, request_.fd, std::max<size_t>(most, 1));
  }

  // Takes out backslashes and zero bytes from there on, and counts the characters.
  void examine(size_t start) {
    if (!request_.most_characters && !escaping_ &&
        line_.text.find('\0', start) == std::string::npos &&
        (request_.raw || line_.text.find('\\', start) == std::string::npos)) {
      return;
    }
    const std::string piece = line_.text.substr(start);
    line_.text.resize(start);
    for (const char c : piece) add(c);
  }

  bool await_input_until(int64_t deadline) const {
    const int64_t milliseconds = (deadline - monotonic_microseconds() + 999) / 1000;
    pollfd readable{request_.fd, POLLIN, 0};
    return ::poll(&readable, 1, static_cast<int>(std::clamp<int64_t>(milliseconds, 0, INT32_MAX))) >
           0;
  }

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
    if (const int ending = shell_.traps.ending_signal()) return kSignalled + ending;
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
  Reader reader(shell, request, line);
  const bool needs_no_newline = request.most_characters || request.delimiter != '\n';
  const bool is_plain =
      !needs_no_newline && !request.silent && !request.edits && request.prompt.empty();
  if (is_plain || shell.input.is_ready(request.fd) || !::isatty(request.fd)) return reader.run();

  // A script that is killed here must not leave the terminal without its echo.
  const bool was_deferring = shell.traps.defer_endings(true);
  Outcome outcome;
  if (request.edits && !Editor::is_busy() && request.fd == STDIN_FILENO &&
      ::isatty(STDERR_FILENO) && !needs_no_newline && !request.silent && !request.seconds) {
    outcome = reader.with_editor();
  } else {
    const TerminalFlags flags(request.fd,
                              (request.silent ? ECHO : 0) | (needs_no_newline ? ICANON : 0));
    write_all(STDERR_FILENO, request.prompt);
    outcome = reader.run();
  }
  if (shell.traps.ending_signal() == 0) shell.traps.defer_endings(was_deferring);
  return outcome;
}

}  // namespace lb::shell
