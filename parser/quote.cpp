#include "parser/quote.hpp"

#include <algorithm>

#include "parser/characters.hpp"

namespace lb::parser {

std::string single_quoted(std::string_view text) {
  std::string word = "'";
  for (const char c : text) {
    if (c == '\'') {
      word += "'\\''";
    } else {
      word += c;
    }
  }
  return word += '\'';
}

std::string quoted_if_needed(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_name_char(c) || !is_ascii(c) ||
           std::string_view("+,-./:=@%").find(c) != std::string_view::npos;
  };
  const bool plain = !text.empty() && std::all_of(text.begin(), text.end(), is_plain);
  return plain ? std::string(text) : single_quoted(text);
}

std::string quoted_on_one_line(std::string_view text) {
  if (printable(text) == text) return single_quoted(text);
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || c == '\'') escaped += '\\';
    escaped += c;
  }
  return "$'" + printable(escaped) + '\'';
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte != 0x7F) {
      shown += c;
    } else if (const size_t named = std::string_view("\n\r\t").find(c); named < 3) {
      shown += {'\\', "nrt"[named]};
    } else {
      shown += {'\\', 'x', "01234567"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
  }
  return shown;
}

}  // namespace lb::parser
