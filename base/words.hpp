// Splitting, joining and reading the words of line-based text.
#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lb {

// Leaves out empty pieces.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators);
std::string join_words(std::span<const std::string> words, std::string_view separator = " ");
std::string lower_case(std::string_view text);
// Spells out control characters, so that a user's text cannot forge a line or drive a terminal.
std::string printable(std::string_view text);
std::string in_quotes(std::string_view text);
// The value of NAME in a list of NAME=value.
std::optional<std::string_view> find_variable(std::span<const std::string> environment,
                                              std::string_view name);
// A null-terminated array for exec, valid while the words are.
std::vector<char*> c_strings(std::span<const std::string> words);

template <class Number>
std::optional<Number> to_number(std::string_view text, auto... base) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

}  // namespace lb
