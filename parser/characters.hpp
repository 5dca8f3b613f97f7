// Strings are bytes. These find the characters in them where the language asks for characters.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace lb::parser {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_name_start(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

// The answers of a test for every byte, where a loop over text would otherwise branch on each.
constexpr std::array<bool, 256> character_table(auto test) {
  std::array<bool, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = test(static_cast<char>(byte));
  return table;
}

inline constexpr auto kNameCharacters =
    character_table([](char c) { return is_name_start(c) || is_digit(c); });
constexpr bool is_name_char(char c) { return kNameCharacters[static_cast<unsigned char>(c)]; }
constexpr bool is_special_parameter(char c) {
  return c == '@' || c == '*' || c == '#' || c == '?' || c == '-' || c == '$' || c == '!';
}

// The value of a digit in any base up to 16; 16 or more for any other character.
constexpr unsigned digit_value(char c) {
  if (is_digit(c)) return c - '0';
  const char lower = static_cast<char>(c | 0x20);
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : 16;
}

size_t name_length(std::string_view text);
inline bool is_name(std::string_view text) {
  return !text.empty() && name_length(text) == text.size();
}
bool is_all_digits(std::string_view text);

// Asked only when a byte beyond ASCII turns up, so that most scripts never load a locale.
class Charset {
 public:
  virtual bool is_utf8() = 0;

 protected:
  ~Charset() = default;
};

// A byte that belongs to no valid sequence is a character of its own: this plus its value.
constexpr char32_t kRawByte = 0x110000;

struct Character {
  char32_t code;
  size_t length;
};

Character decode(std::string_view text, bool utf8);
inline Character first_character(std::string_view text, Charset& charset) {
  if (is_ascii(text.front())) return {static_cast<char32_t>(text.front()), 1};
  return decode(text, charset.is_utf8());
}
Character last_character(std::string_view text, Charset& charset);
size_t ascii_prefix_length(std::string_view text);
size_t count_characters(std::string_view text, Charset& charset);
// The length of the first characters, or of the whole text if there are fewer.
size_t bytes_of_characters(std::string_view text, size_t count, Charset& charset);
void append_utf8(std::string& text, char32_t code);

}  // namespace lb::parser
