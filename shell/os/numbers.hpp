#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lb::shell {

// The whole text as a number in the given base.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, int base = 10) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value, base);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

// Decimal digits and nothing else.
inline std::optional<int> parse_count(std::string_view text) {
  return text.starts_with('-') ? std::nullopt : parse_number<int>(text);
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
