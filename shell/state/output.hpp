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
    if (capturing || buffer_.empty()) return;
    if (!write_all(STDOUT_FILENO, buffer_)) error_ = errno;
    buffer_.clear();
  }
  void flush_if_large() {
    if (buffer_.size() > kLarge) flush();
  }
  // The errno of a write that failed since the last call, or 0.
  int take_error() { return std::exchange(error_, 0); }

  bool capturing = false;

 private:
  static constexpr size_t kLarge = 1 << 16;

  std::string buffer_;
  int error_ = 0;
};

}  // namespace lb::shell
