#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell/state/shell.hpp"

namespace lb::shell {

// One % specification of printf, and what it makes of an argument.
class Conversion {
 public:
  explicit Conversion(Shell& shell) : shell_(shell), out_(shell.out.buffer()) {}

  // False if the character is not a flag.
  bool add_flag(char flag);
  void set_width(int64_t width);
  void set_precision(int64_t precision);

  // Appends the result to the shell's output. False if a \c stops all output.
  bool write(char specifier, const std::string& argument);
  void write_time(const std::string& format, const std::string& argument);
  // For a width or precision that is an argument.
  int64_t signed_value(const std::string& argument);

  // An argument was not wholly a number. That has been reported, and its valid start used.
  bool failed() const { return failed_; }

 private:
  template <typename Number, typename Parse>
  Number number(const std::string& argument, Parse parse);
  void write_text(std::string_view text);
  void write_integer(char specifier, const std::string& argument);
  void write_real(char specifier, const std::string& argument);
  void write_padded(std::string_view prefix, size_t zeros, std::string_view body);

  Shell& shell_;
  std::string& out_;
  bool left_ = false;
  bool zero_ = false;
  bool alternative_ = false;
  char positive_sign_ = 0;
  size_t width_ = 0;
  std::optional<size_t> precision_;
  bool failed_ = false;
};

}  // namespace lb::shell
