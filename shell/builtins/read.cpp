#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/trap_actions.hpp"

namespace lb::shell {
namespace {

using Result = LineReader::Result;

// A line, and beside it the places of the characters that a backslash protected.
struct Line {
  std::string& text;
  std::vector<size_t> escaped;

  // Removes the backslashes from `start` on. True if one was left over at the end.
  bool unescape(size_t start) {
    size_t to = text.find('\\', start);
    if (to == std::string::npos) return false;
    bool escaping = false;
    for (const char c : std::string_view(text).substr(to)) {
      if (escaping) escaped.push_back(to);
      escaping = c == '\\' && !escaping;
      if (!escaping) text[to++] = c;
    }
    text.resize(to);
    return escaping;
  }

  // For a delimiter other than newline, which still continues a line after a backslash.
  void remove_continuations() {
    std::string kept;
    std::vector<size_t> moved;
    for (size_t i = 0; i < text.size(); ++i) {
      const bool is_escaped = std::ranges::binary_search(escaped, i);
      if (is_escaped && text[i] == '\n') continue;
      if (is_escaped) moved.push_back(kept.size());
      kept += text[i];
    }
    text = kept;
    escaped = moved;
  }
};

// A trap does not end the reading, which would lose half a line, unless POSIX mode asks for it.
std::optional<Outcome> attend_to_signals(Shell& shell) {
  const int signal = interrupting_signal(shell);
  if (signal == 0) return std::nullopt;
  if (shell.options.posix && signal != SIGCHLD) return kSignalled + signal;
  const Outcome outcome = run_pending_traps(shell, shell.status);
  return outcome.jumps() ? std::optional(outcome) : std::nullopt;
}

// The status is 0 for a whole line, and 1 at the end of the input.
Outcome read_line(Shell& shell, char delimiter, bool raw, Line& line) {
  for (size_t start = 0;;) {
    const Result result = shell.input.read(delimiter, line.text);
    if (result == Result::Failed) throw system_error("cannot read", kMisuse);
    if (result == Result::Interrupted) {
      if (const auto outcome = attend_to_signals(shell)) return *outcome;
      continue;
    }
    if (line.text.find('\0', start) != std::string::npos) std::erase(line.text, '\0');
    if (raw || !line.unescape(start) || result == Result::End)
      return result == Result::End ? kFailure : 0;
    if (delimiter != '\n' && delimiter != '\0') {
      line.escaped.push_back(line.text.size());
      line.text += delimiter;
    } else if (shell.is_prompting() && ::isatty(STDIN_FILENO)) {
      write_all(STDERR_FILENO, shell.value_of("PS2").text());
    }
    start = line.text.size();
  }
}

class Splitter {
 public:
  Splitter(const Separators& separators, const Line& line)
      : separators_(separators), text_(line.text), escaped_(line.escaped) {
    skip_spaces();
  }

  std::string_view next_field() {
    const size_t start = at_;
    while (at_ < text_.size()) {
      if (separators_.kind_of(text_[at_]) < Separators::kSpace) {
        ++at_;
        continue;
      }
      const Separators::Match next = match(at_);
      if (next.kind >= Separators::kSpace) break;
      at_ += next.length;
    }
    const std::string_view field = text_.substr(start, at_ - start);
    skip_spaces();
    if (at_ < text_.size() && match(at_).kind == Separators::kDelimiter) {
      at_ += match(at_).length;
      skip_spaces();
    }
    return field;
  }

  // One field, or if there are more, all of them with the separators between.
  std::string_view remainder() {
    const size_t start = at_;
    const std::string_view field = next_field();
    if (at_ == text_.size()) return field;
    size_t end = text_.size();
    while (end > start && match(end - 1).kind == Separators::kSpace) --end;
    return text_.substr(start, end - start);
  }

 private:
  Separators::Match match(size_t at) const {
    Separators::Match found = separators_.match(text_.substr(at));
    if (!escaped_.empty() && std::ranges::binary_search(escaped_, at))
      found.kind = Separators::kOrdinary;
    return found;
  }

  void skip_spaces() {
    while (at_ < text_.size() && match(at_).kind == Separators::kSpace) ++at_;
  }

  const Separators& separators_;
  std::string_view text_;
  const std::vector<size_t>& escaped_;
  size_t at_ = 0;
};

}  // namespace

Outcome builtin_read(Shell& shell, Args args) {
  bool raw = false;
  char delimiter = '\n';
  OptionReader options(args, "d:p:r");
  while (const char letter = options.next()) {
    raw |= letter == 'r';
    if (letter == 'd') delimiter = options.value().empty() ? '\0' : options.value().front();
    if (letter == 'p' && ::isatty(STDIN_FILENO)) write_all(STDERR_FILENO, options.value());
  }
  const Args names = options.operands();
  if (names.empty() && shell.options.posix) throw Error{"needs the name of a variable", kMisuse};

  const auto buffer = shell.string_pool.lease();
  Line line{*buffer};
  const Outcome outcome = read_line(shell, delimiter, raw, line);
  if (outcome.jumps() || outcome.status > kFailure) return outcome;
  if (delimiter != '\n' && !line.escaped.empty()) line.remove_continuations();

  try {
    if (names.empty()) shell.assign("REPLY", line.text);
    Splitter splitter(shell.separators.current(), line);
    for (const std::string& name : names) {
      const std::string_view field =
          &name == &names.back() ? splitter.remainder() : splitter.next_field();
      shell.variables.change(require_variable(shell, name)).set(field);
    }
  } catch (const Error& error) {
    throw Error{error.message, kMisuse};  // 1 would mean the end of the input
  }
  return outcome;
}

}  // namespace lb::shell
