#include "parser/bracket.hpp"

#include <cwctype>

namespace lb::parser {
namespace {

constexpr size_t kLongestItemName = 32;

// Takes "[:name:]", "[.name.]" or "[=name=]" off the text, by its inner mark.
std::optional<std::string_view> take_named(std::string_view& text, char mark) {
  if (text.size() < 2 || text[0] != '[' || text[1] != mark) return std::nullopt;
  const char closing[] = {mark, ']'};
  const size_t end = text.substr(0, kLongestItemName).find({closing, 2}, 3);
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view name = text.substr(2, end - 2);
  text.remove_prefix(end + 2);
  return name;
}

char32_t take_character(std::string_view& text, bool utf8) {
  for (const char mark : {'.', '='}) {
    if (auto name = take_named(text, mark)) {
      if (name->size() > 1 && name->front() == '\\') name->remove_prefix(1);
      return decode(*name, utf8).code;
    }
  }
  if (text.size() > 1 && text.front() == '\\') text.remove_prefix(1);
  const Character character = decode(text, utf8);
  text.remove_prefix(character.length);
  return character.code;
}

// Reports the items up to the closing ']', and returns whether there is one.
bool take_items(std::string_view& text, bool utf8, auto on_range, auto on_class) {
  for (bool first = true; !text.empty(); first = false) {
    if (text.front() == ']' && !first) {
      text.remove_prefix(1);
      return true;
    }
    if (const auto name = take_named(text, ':')) {
      if (*name == "ascii") on_range(0, 127);
      if (*name == "word") on_range('_', '_');
      on_class(std::wctype(*name == "word" ? "alnum" : std::string(*name).c_str()));
      continue;
    }
    const char32_t low = take_character(text, utf8);
    if (text.size() > 1 && text[0] == '-' && text[1] != ']') {
      text.remove_prefix(1);
      on_range(low, take_character(text, utf8));
    } else {
      on_range(low, low);
    }
  }
  return false;
}

}  // namespace

std::optional<Bracket> Bracket::take(std::string_view& text) {
  Bracket bracket;
  bracket.negated_ = text.starts_with('!') || text.starts_with('^');
  const std::string_view items = text.substr(bracket.negated_ ? 1 : 0);
  std::string_view rest = items;
  auto& ascii = bracket.ascii_;
  const bool closed = take_items(
      rest, true,
      [&](char32_t low, char32_t high) {
        for (char32_t c = low; c <= high && c < ascii.size(); ++c) ascii[c] = true;
      },
      [&](std::wctype_t type) {
        for (char32_t c = 0; c < ascii.size(); ++c) ascii[c] = ascii[c] || std::iswctype(c, type);
      });
  if (!closed) return std::nullopt;
  bracket.items_ = items.substr(0, items.size() - rest.size());
  text = rest;
  return bracket;
}

bool Bracket::lists_wide(char32_t code, Charset& charset) const {
  bool listed = false;
  std::string_view items = items_;
  take_items(
      items, charset.is_utf8(),
      [&](char32_t low, char32_t high) { listed |= low <= code && code <= high; },
      [&](std::wctype_t type) { listed |= code < kRawByte && std::iswctype(code, type); });
  return listed;
}

}  // namespace lb::parser
