#include "daemons/lbc/table.hpp"

#include <fmt/core.h>

#include <ctime>

#include "base/words.hpp"

namespace lb::daemons {
namespace {

// Of the character at the start, or 0 if there is none that may be shown.
size_t character_size(std::string_view bytes) {
  const unsigned char first = bytes[0];
  if (first < 0x80) return 1;
  const size_t size = first < 0xc2 || first > 0xf4 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  if (size == 0 || size > bytes.size()) return 0;
  char32_t code = first & (0x7f >> size);
  for (const unsigned char next : bytes.substr(1, size - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr char32_t kLeast[] = {0, 0, 0xa0, 0x800, 0x10000};
  return code < kLeast[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : size;
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const size_t size = character_size(bytes);
    text += size > 0 ? std::string(bytes.substr(0, size))
                     : fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    bytes.remove_prefix(std::max<size_t>(size, 1));
  }
  return text;
}

std::string date_text(int64_t seconds_since_1970, const char* format) {
  const time_t time = seconds_since_1970;
  tm local{};
  ::localtime_r(&time, &local);
  char text[64];
  return {text, std::strftime(text, sizeof text, format, &local)};
}

Table::Table(std::vector<std::string> headings) {
  for (std::string& heading : headings) {
    flush_right_.push_back(heading.starts_with('>'));
    if (flush_right_.back()) heading.erase(0, 1);
  }
  add(std::move(headings));
}

void Table::add(std::vector<std::string> row) {
  for (std::string& cell : row) cell = as_utf8(printable(cell));
  rows_.push_back(std::move(row));
}

std::string Table::text() const {
  std::vector<size_t> widths(flush_right_.size());
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows_) {
    for (size_t i = 0; i < row.size(); ++i) {
      if (i > 0) text += "  ";
      if (flush_right_[i]) text.append(widths[i] - row[i].size(), ' ');
      text += row[i];
      if (!flush_right_[i] && i + 1 < row.size()) text.append(widths[i] - row[i].size(), ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace lb::daemons
