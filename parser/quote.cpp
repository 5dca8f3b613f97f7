#include "parser/quote.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "parser/characters.hpp"

namespace lb::parser {

namespace {

bool has_controls(std::string_view text) { return printable(text) != text; }

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (special.find(c) != std::string_view::npos) result += '\\';
    result += c;
  }
  return result;
}

}  // namespace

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
  return has_controls(text) ? "$'" + printable(escaped(text, "\\'")) + '\'' : single_quoted(text);
}

std::string backslash_quoted(std::string_view text) {
  if (text.empty() || has_controls(text)) return quoted_on_one_line(text);
  return (text[0] == '#' || text[0] == '~' ? "\\" : "") + escaped(text, " !\"$&'()*,;<>?[\\]^`{|}");
}

std::string double_quoted(std::string_view text) {
  return has_controls(text) ? quoted_on_one_line(text) : '"' + escaped(text, "\"$\\`") + '"';
}

}  // namespace lb::parser
