#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "parser/source.hpp"

namespace lb::parser {

// The characters of the command being parsed, with line continuations skipped and aliases spliced
// in. It pulls a line from the source only when it stands at the end of what it has.
class Cursor {
 public:
  Cursor(Source& source, int first_line) : source_(source), line_(first_line - 1) {}

  // Call this before looking at a character: it may pull a line, or skip a continuation.
  [[gnu::always_inline]] bool empty() {
    return (position_ == text_.size() || text_[position_] == '\\') && !settle();
  }
  char peek_char(size_t ahead = 0) const { return text_[position_ + ahead]; }
  void bump(size_t count = 1) { position_ += count; }

  // What is at hand, as it was written; empty only at the end of the input.
  [[gnu::always_inline]] std::string_view verbatim() {
    if (position_ == text_.size()) pull();
    return {text_.data() + position_, text_.size() - position_};
  }
  // Consumes the text before the next `stop`, and passes it on in pieces, as it was written.
  template <typename Take>
  void take_verbatim_until(char stop, Take take) {
    while (true) {
      const std::string_view rest = verbatim();
      const std::string_view run = rest.substr(0, rest.find(stop));
      take(run);
      bump(run.size());
      if (rest.empty() || run.size() < rest.size()) return;
    }
  }

  int line() const { return line_; }
  size_t position() const { return position_; }
  void rewind(size_t position) { position_ = position; }
  std::string_view text_since(size_t position) const {
    return std::string_view(text_).substr(position, position_ - position);
  }
  bool is_exhausted() const { return position_ == text_.size() && source_.is_exhausted(); }

  // Forgets the text that has been consumed. The next line that is pulled starts a command.
  void start_command();
  // Also forgets the rest of the line, after an error.
  void discard();

  // "$((" starts arithmetic unless that proves impossible. Remembering where it did keeps nested
  // cases from taking exponential time.
  bool may_start_arithmetic() const;
  void retry_as_substitution(size_t position);

  void splice_alias(std::string_view name, std::string_view value);
  bool is_inside_alias(std::string_view name) const;
  // At the start of a token. True if an alias that ends in a blank has just been left.
  bool leave_finished_aliases();

 private:
  struct Splice {
    std::string name;
    size_t end;
    bool ends_in_blank;
  };

  bool pull();
  bool settle();

  Source& source_;
  std::string text_;
  size_t position_ = 0;
  int line_;
  bool ended_ = false;
  std::vector<Splice> splices_;
  std::vector<size_t> not_arithmetic_;
};

}  // namespace lb::parser
