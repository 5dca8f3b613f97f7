#include "shell/builtins/printf_conversion.hpp"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstdio>

#include "parser/escapes.hpp"
#include "parser/quote.hpp"
#include "shell/os/clock.hpp"

namespace lb::shell {
namespace {

constexpr int64_t kWidestField = 1 << 30;

size_t field_size(int64_t size) {
  if (size > kWidestField || size < -kWidestField) {
    throw Error{"a width or precision is larger than " + std::to_string(kWidestField)};
  }
  return std::abs(size);
}

}  // namespace

bool Conversion::add_flag(char flag) {
  switch (flag) {
    case '-': left_ = true; break;
    case '0': zero_ = true; break;
    case '#': alternative_ = true; break;
    case '+': positive_sign_ = '+'; break;
    case ' ': positive_sign_ = positive_sign_ ? positive_sign_ : ' '; break;
    case '\'': break;  // numbers are always written as in the C locale
    default: return false;
  }
  return true;
}

void Conversion::set_width(int64_t width) {
  left_ |= width < 0;
  width_ = field_size(width);
}

void Conversion::set_precision(int64_t precision) {
  if (precision >= 0) precision_ = field_size(precision);
}

template <typename Number, typename Parse>
Number Conversion::number(const std::string& argument, Parse parse) {
  if (argument.empty()) return 0;
  if (argument[0] == '\'' || argument[0] == '"') {
    if (argument.size() == 1) return 0;
    return parser::first_character(std::string_view(argument).substr(1), shell_.locale).code %
           parser::kRawByte;
  }
  char* end = nullptr;
  errno = 0;
  const Number value = parse(argument.c_str(), &end);
  if (*end != '\0' || errno != 0) {
    shell_.report("printf: '" + argument +
                  (*end != '\0' ? "' is not a number" : "' is out of range"));
    failed_ = true;
  }
  return value;
}

int64_t Conversion::signed_value(const std::string& argument) {
  if (!argument.starts_with('0') && !argument.starts_with("-0")) {
    if (const auto plain = to_number<int64_t>(argument)) return *plain;
  }
  return number<int64_t>(argument,
                         [](const char* text, char** end) { return std::strtoimax(text, end, 0); });
}

void Conversion::write_padded(std::string_view prefix, size_t zeros, std::string_view body) {
  const size_t padding = width_ - std::min(width_, prefix.size() + zeros + body.size());
  if (padding > 0 && !left_) out_.append(padding, ' ');
  if (!prefix.empty()) out_ += prefix;
  if (zeros > 0) out_.append(zeros, '0');
  out_ += body;
  if (padding > 0 && left_) out_.append(padding, ' ');
}

void Conversion::write_text(std::string_view text) {
  write_padded("", 0, text.substr(0, precision_.value_or(text.size())));
}

void Conversion::write_integer(char specifier, const std::string& argument) {
  uint64_t magnitude = 0;
  std::string_view prefix;
  if (specifier == 'd' || specifier == 'i') {
    const int64_t value = signed_value(argument);
    magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
    prefix = value < 0 ? "-" : std::string_view(&positive_sign_, positive_sign_ ? 1 : 0);
  } else {
    magnitude = number<uint64_t>(
        argument, [](const char* text, char** end) { return std::strtoumax(text, end, 0); });
  }
  const int base = specifier == 'o' ? 8 : specifier == 'x' || specifier == 'X' ? 16 : 10;
  char digits[24];
  char* end = magnitude == 0 && precision_ == 0U
                  ? digits
                  : std::to_chars(digits, std::end(digits), magnitude, base).ptr;
  if (specifier == 'X')
    std::transform(digits, end, digits, [](char c) { return c >= 'a' ? c - 'a' + 'A' : c; });
  const std::string_view body(digits, end);
  if (alternative_ && base == 16 && magnitude != 0) prefix = specifier == 'x' ? "0x" : "0X";

  size_t least_digits =
      precision_.value_or(zero_ && !left_ ? width_ - std::min(width_, prefix.size()) : 0);
  if (alternative_ && base == 8 && body != "0")
    least_digits = std::max(least_digits, body.size() + 1);
  write_padded(prefix, least_digits - std::min(least_digits, body.size()), body);
}

void Conversion::write_real(char specifier, const std::string& argument) {
  const auto value = number<double>(argument, std::strtod);
  std::string format = "%";
  for (const char flag :
       {left_ ? '-' : '\0', zero_ ? '0' : '\0', alternative_ ? '#' : '\0', positive_sign_}) {
    if (flag) format += flag;
  }
  format.append("*.*") += specifier;
  const auto print = [&](char* into, size_t room) {
    return std::snprintf(into, room, format.c_str(), static_cast<int>(width_),
                         precision_ ? static_cast<int>(*precision_) : -1, value);
  };
  char usual[64];
  const size_t length = std::max(print(usual, sizeof usual), 0);
  if (length < sizeof usual) {
    out_.append(usual, length);
    return;
  }
  out_.resize(out_.size() + length);
  print(&out_[out_.size() - length], length + 1);
}

void Conversion::write_time(const std::string& format, const std::string& argument) {
  // -1 is now, and -2 is when the shell started.
  int64_t time = argument.empty() ? -1 : signed_value(argument);
  if (time == -1 || time == -2) {
    time = std::time(nullptr) -
           (time == -2 ? (monotonic_microseconds() - shell_.computed.started_at) / 1'000'000 : 0);
  }
  const Variable& zone = shell_.symbols.intern("TZ").variable;
  write_text(
      format_time(format.empty() ? "%X" : format, time, zone.exported ? zone.value.text() : ""));
}

bool Conversion::write(char specifier, const std::string& argument) {
  if (specifier == 's') {
    write_text(argument);
  } else if (specifier == 'c') {
    write_padded("", 0, {argument.c_str(), 1});
  } else if (specifier == 'q') {
    write_text(parser::backslash_quoted(argument));
  } else if (specifier == 'b') {
    std::string text;
    const bool goes_on = parser::append_unescaped(argument, parser::Escapes::Argument, text);
    write_text(text);
    return goes_on;
  } else if (std::string_view("diouxX").find(specifier) != std::string_view::npos) {
    write_integer(specifier, argument);
  } else if (std::string_view("aAeEfFgG").find(specifier) != std::string_view::npos) {
    write_real(specifier, argument);
  } else {
    throw Error{std::string{'%', specifier} + ": unknown conversion"};
  }
  return true;
}

}  // namespace lb::shell
