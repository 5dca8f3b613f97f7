#include "parser/escapes.hpp"

#include "parser/characters.hpp"

namespace lb::parser {
namespace {

char32_t take_number(std::string_view& text, unsigned base, size_t most_digits) {
  char32_t value = 0;
  for (; most_digits > 0 && !text.empty() && digit_value(text.front()) < base; --most_digits) {
    value = value * base + digit_value(text.front());
    text.remove_prefix(1);
  }
  return value;
}

char take_control(std::string_view& text) {
  const char c = text.front();
  text.remove_prefix(text.starts_with("\\\\") ? 2 : 1);
  return static_cast<char>(c == '?' ? 0x7F : c & 0x1F);
}

}  // namespace

bool take_escape(std::string_view& text, Escapes dialect, std::string& out) {
  constexpr std::string_view kLetters = "abeEfnrtv\\";
  constexpr std::string_view kMeanings = "\a\b\033\033\f\n\r\t\v\\";
  const bool is_output = dialect != Escapes::DollarQuote && dialect != Escapes::Format;

  text.remove_prefix(1);
  const char c = text.empty() ? '\0' : text.front();
  const bool hex_follows =
      dialect != Escapes::PosixEcho && text.size() > 1 && digit_value(text[1]) < 16;
  const bool is_ordinary = dialect == Escapes::PosixEcho && (c == 'e' || c == 'E');
  if (const size_t letter = kLetters.find(c); letter != std::string_view::npos && !is_ordinary) {
    text.remove_prefix(1);
    out += kMeanings[letter];
  } else if (c == '0' || (digit_value(c) < 8 && dialect != Escapes::Echo)) {
    out += static_cast<char>(take_number(text, 8, c == '0' && is_output ? 4 : 3));
  } else if (c == 'x' && hex_follows) {
    text.remove_prefix(1);
    out += static_cast<char>(take_number(text, 16, 2));
  } else if ((c == 'u' || c == 'U') && hex_follows) {
    text.remove_prefix(1);
    const char32_t code = take_number(text, 16, c == 'u' ? 4 : 8);
    append_utf8(out, code < kRawByte ? code : U'\uFFFD');
  } else if (c == 'c' && is_output) {
    return false;
  } else if (c == 'c' && dialect == Escapes::DollarQuote && text.size() > 1) {
    text.remove_prefix(1);
    out += take_control(text);
  } else if ((c == '\'' || c == '"' || c == '?') && !is_output) {
    text.remove_prefix(1);
    out += c;
  } else {
    out += '\\';
  }
  return true;
}

bool append_unescaped(std::string_view text, Escapes dialect, std::string& out) {
  while (true) {
    const std::string_view plain = text.substr(0, text.find('\\'));
    out += plain;
    text.remove_prefix(plain.size());
    if (text.empty()) return true;
    if (!take_escape(text, dialect, out)) return false;
  }
}

}  // namespace lb::parser
