#include "remote/files/lists.hpp"

#include <cctype>

#include "base/words.hpp"

namespace lb::remote {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string unescaped(std::string_view name) {
  std::string plain;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool escaped = name[i] == '\\' && i + 1 < name.size();
    const char c = name[escaped ? ++i : i];
    plain += escaped && c == 'n' ? '\n' : escaped && c == 'r' ? '\r' : c;
  }
  return plain;
}

// "SUM  NAME", "SUM *NAME", "SUM NAME" or "ALGORITHM (NAME) = SUM".
std::string_view name_in_checksum(std::string_view line) {
  const size_t gap = line.find_first_of(" \t(");
  if (gap == kNone) return "";
  const size_t open = line.find('(');
  const size_t close = line.rfind(')');
  const bool is_tagged = open <= gap + 1 && close != kNone && close > open &&
                         line.substr(0, gap).find_first_not_of("0123456789abcdefABCDEF") != kNone;
  if (is_tagged) return line.substr(open + 1, close - open - 1);
  line.remove_prefix(gap + 1);
  return line.substr(line.starts_with(' ') || line.starts_with('*') ? 1 : 0);
}

}  // namespace

std::vector<std::string> arguments_in(std::string_view text) {
  std::vector<std::string> arguments;
  bool in_word = false;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && (c == '\0' || std::isspace(static_cast<unsigned char>(c)) != 0)) {
      in_word = false;
      continue;
    }
    if (!in_word) arguments.emplace_back();
    in_word = true;
    if (c == '\\' && i + 1 < text.size()) {
      arguments.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      arguments.back() += c;
    }
  }
  return arguments;
}

std::vector<std::string> names_in(std::string_view text) {
  const auto names = split_words(text, contains(text, '\0') ? std::string_view("\0", 1) : "\n");
  return {names.begin(), names.end()};
}

std::vector<std::string> names_in_checksums(std::string_view text) {
  std::vector<std::string> names;
  for (std::string_view line : split_words(text, "\r\n")) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    const bool is_escaped = line.starts_with('\\');
    const std::string_view name = name_in_checksum(line.substr(is_escaped ? 1 : 0));
    if (!name.empty() && !line.starts_with('#'))
      names.push_back(is_escaped ? unescaped(name) : std::string(name));
  }
  return names;
}

}  // namespace lb::remote
