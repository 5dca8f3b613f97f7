#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "parser/arithmetic.hpp"
#include "shell/os/numbers.hpp"

namespace lb::shell {

// A string that may be unset. An integer stays one until somebody asks for its text.
class Value {
 public:
  bool is_set() const { return forms_ != 0; }

  // Empty if unset.
  const std::string& text() const {
    if (forms_ == kNumber) spell();
    return text_;
  }

  // Nothing unless the text is an arithmetic constant.
  std::optional<int64_t> number() const {
    if (forms_ & kNumber) return number_;
    const auto parsed = parser::parse_arithmetic_constant(text_);
    if (parsed) {
      number_ = *parsed;
      forms_ |= kNumber;
    }
    return parsed;
  }

  void set(std::string_view text) {
    text_.assign(text);
    forms_ = kText;
  }
  void set(int64_t number) {
    number_ = number;
    forms_ = kNumber;
  }
  // For changing the text in place.
  std::string& edit() {
    text();
    forms_ = kText;
    return text_;
  }
  // Takes a long text without copying it. A short one must not end up owning a large buffer.
  void take(std::string& text) {
    if (text.capacity() < kLong || text.size() < text.capacity() / 2) return set(text);
    text_.swap(text);
    forms_ = kText;
  }

 private:
  static constexpr uint8_t kText = 1;
  static constexpr uint8_t kNumber = 2;
  static constexpr size_t kLong = 256;

  void spell() const {
    text_.assign(Decimal()(number_));
    forms_ |= kText;
  }

  mutable std::string text_;
  mutable int64_t number_ = 0;
  mutable uint8_t forms_ = 0;
};

}  // namespace lb::shell
