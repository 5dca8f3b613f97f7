#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/words.hpp"

namespace lb::shell {

// Decimal digits and nothing else.
inline std::optional<int> parse_count(std::string_view text) {
  return text.starts_with('-') ? std::nullopt : to_number<int>(text);
}

// Spells a number without allocating.
class Decimal {
 public:
  std::string_view operator()(int64_t value) {
    return {digits_, std::to_chars(digits_, digits_ + sizeof digits_, value).ptr};
  }

 private:
  char digits_[24];
};

}  // namespace lb::shell
