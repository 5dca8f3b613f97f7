#include "parser/quote.hpp"

#include <algorithm>

#include "base/words.hpp"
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

}  // namespace lb::parser
