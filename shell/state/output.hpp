#pragma once

#include <unistd.h>

#include <string>
#include <utility>

#include "base/io.hpp"

namespace lb::shell {

// What built-ins print. It is written when the built-in ends, so nothing is ever held back from
// another process, unless a command substitution is capturing it.
class Output {
 public:
  // What is printed while this lives is appended to the text when it ends, and not written.
  class Capture {
   public:
    Capture(Output& output, std::string& text)
        : output_(output),
          text_(text),
          start_(output.buffer_.size()),
          was_capturing_(std::exchange(output.capturing_, true)) {}
    Capture(const Capture&) = delete;
    ~Capture() {
      text_.append(output_.buffer_, start_);
      output_.buffer_.resize(start_);
      output_.capturing_ = was_capturing_;
    }

   private:
    Output& output_;
    std::string& text_;
    size_t start_;
    bool was_capturing_;
  };
  bool is_capturing() const { return capturing_; }

  std::string& buffer() { return buffer_; }
  Output& operator<<(std::string_view text) {
    buffer_ += text;
    return *this;
  }
  Output& operator<<(char c) {
    buffer_ += c;
    return *this;
  }

  void flush() {
    if (capturing_ || buffer_.empty()) return;
    if (!write_all(STDOUT_FILENO, buffer_)) error_ = errno;
    buffer_.clear();
  }
  void flush_if_large() {
    if (buffer_.size() > kLarge) flush();
  }
  // The errno of a write that failed since the last call, or 0.
  int take_error() { return std::exchange(error_, 0); }

 private:
  static constexpr size_t kLarge = 1 << 16;

  std::string buffer_;
  int error_ = 0;
  bool capturing_ = false;
};

}  // namespace lb::shell
