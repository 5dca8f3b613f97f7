#pragma once

#include <unistd.h>

#include <string>
#include <string_view>
#include <utility>

#include "shell/state/traps.hpp"

namespace lb::shell {

// The descriptors that stand for a command's standard output and error.
struct Route {
  static constexpr int kNowhere = -1;

  int& of(int fd) { return fd == STDOUT_FILENO ? output : errors; }

  int output = STDOUT_FILENO;
  int errors = STDERR_FILENO;
};

// What built-ins print. It is written when the built-in ends, so nothing is ever held back from
// another process, unless a command substitution is capturing it.
class Output {
 public:
  explicit Output(const Traps& traps) : traps_(&traps) {}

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

  // Stands in for the redirections of one built-in.
  class Diversion {
   public:
    Diversion(Output& output, Route route);
    Diversion(const Diversion&) = delete;
    ~Diversion();

   private:
    Output& output_;
    bool suspends_capture_;
    std::string captured_;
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
    if (!capturing_ && !buffer_.empty()) write_buffer();
  }
  void flush_if_large() {
    if (buffer_.size() > kLarge) flush();
  }
  void write_error(std::string_view text);
  // Returns errno or 0. A reader that has stalled does not keep the shell from being killed.
  int write(int fd, std::string_view text);
  // The errno of a write that failed since the last call, or 0.
  int take_error() { return std::exchange(error_, 0); }

  // In a subshell without a process of its own, a signal that a write raises must end only that
  // subshell. So it is noted here instead.
  bool in_place = false;
  int raised_signal = 0;

 private:
  static constexpr size_t kLarge = 1 << 16;

  void write_buffer();

  const Traps* traps_;
  std::string buffer_;
  Route route_;
  int error_ = 0;
  bool capturing_ = false;
};

}  // namespace lb::shell
