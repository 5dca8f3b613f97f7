#include "parser/case_folding.hpp"

#include <cwctype>

#include "parser/bracket.hpp"

namespace lb::parser {
namespace {

// Appends the text with each letter in the other case, but for the names of classes.
void append_other_case(std::string_view text, Charset& charset, std::string& out) {
  for (bool in_class = false; !text.empty();) {
    in_class = text.starts_with("[:") || (in_class && !text.starts_with(":]"));
    const Character character = first_character(text, charset);
    const wint_t code = character.code;
    if (in_class || code >= kRawByte) {
      out += text.substr(0, character.length);
    } else {
      append_utf8(out, std::iswlower(code) ? std::towupper(code) : std::towlower(code));
    }
    text.remove_prefix(character.length);
  }
}

// `items` stand between the brackets. A ] has to stay first, and a - first or last.
void append_bracket(std::string_view items, Charset& charset, std::string& out) {
  const size_t first = items.starts_with('!') || items.starts_with('^') ? 1 : 0;
  const size_t begin = first + (items[first] == ']' || items[first] == '-' ? 1 : 0);
  const size_t end =
      items.size() -
      (items.size() > begin && items.ends_with('-') && !items.ends_with("\\-") ? 1 : 0);
  out.append("[").append(items.substr(0, end));
  append_other_case(items.substr(begin, end - begin), charset, out);
  out.append(items.substr(end)) += ']';
}

}  // namespace

std::string ignoring_case(std::string_view source, Charset& charset) {
  std::string result;
  while (!source.empty()) {
    if (std::string_view rest = source.substr(1); source[0] == '[' && Bracket::take(rest)) {
      append_bracket(source.substr(1, source.size() - rest.size() - 2), charset, result);
      source = rest;
      continue;
    }
    const size_t escape = source.size() > 1 && source[0] == '\\' ? 1 : 0;
    const std::string_view unit =
        source.substr(0, escape + first_character(source.substr(escape), charset).length);
    source.remove_prefix(unit.size());
    std::string other;
    append_other_case(unit, charset, other);
    result += other == unit ? other : '[' + std::string(unit) + other + ']';
  }
  return result;
}

}  // namespace lb::parser
