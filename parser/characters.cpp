#include "parser/characters.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace lb::parser {
namespace {

constexpr bool is_continuation(char c) { return (c & 0xC0) == 0x80; }

}  // namespace

size_t ascii_prefix_length(std::string_view text) {
  size_t length = 0;
  for (uint64_t block = 0; length + sizeof block <= text.size(); length += sizeof block) {
    std::memcpy(&block, text.data() + length, sizeof block);
    if (block & 0x8080808080808080) break;
  }
  while (length < text.size() && is_ascii(text[length])) ++length;
  return length;
}

size_t name_length(std::string_view text) {
  if (text.empty() || !is_name_start(text.front())) return 0;
  size_t length = 1;
  while (length < text.size() && is_name_char(text[length])) ++length;
  return length;
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

Character decode(std::string_view text, bool utf8) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const Character raw{kRawByte + lead, 1};
  const size_t length = std::countl_one(lead);
  if (!utf8 || length < 2 || length > 4 || length > text.size()) return raw;
  char32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if (!is_continuation(text[i])) return raw;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr char32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code < kSmallest[length] || code >= kRawByte || surrogate ? raw : Character{code, length};
}

Character last_character(std::string_view text, Charset& charset) {
  size_t length = 1;
  if (!is_ascii(text.back()) && charset.is_utf8()) {
    while (length < 4 && length < text.size() && is_continuation(text[text.size() - length])) {
      ++length;
    }
    const Character found = decode(text.substr(text.size() - length), true);
    if (found.length == length) return found;
  }
  return decode(text.substr(text.size() - 1), false);
}

size_t count_characters(std::string_view text, Charset& charset) {
  size_t count = ascii_prefix_length(text);
  if (count == text.size() || !charset.is_utf8()) return text.size();
  for (text.remove_prefix(count); !text.empty(); ++count) {
    text.remove_prefix(decode(text, true).length);
  }
  return count;
}

size_t bytes_of_characters(std::string_view text, size_t count, Charset& charset) {
  size_t length = ascii_prefix_length(text.substr(0, count));
  for (count -= length; count > 0 && length < text.size(); --count)
    length += first_character(text.substr(length), charset).length;
  return length;
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80 >> tail | code >> 6 * tail);
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

}  // namespace lb::parser
