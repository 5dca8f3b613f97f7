#include "daemons/lbc/report/table.hpp"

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

size_t characters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; }))
    return std::string(bytes);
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

Table::Table(std::vector<std::string> headings) : widths_(headings.size()) {
  for (std::string& heading : headings) {
    flush_right_.push_back(heading.starts_with('>'));
    if (flush_right_.back()) heading.erase(0, 1);
  }
  add(headings);
}

void Table::add(const std::vector<std::string>& row) {
  for (size_t i = 0; i < row.size(); ++i) {
    const std::string cell = as_utf8(printable(row[i]));
    widths_[i] = std::max(widths_[i], characters_in(cell));
    cells_.append(cell) += i + 1 < row.size() ? '\t' : '\n';
  }
}

std::string Table::text() const {
  std::string text;
  size_t column = 0;
  for (auto start = cells_.begin(); start != cells_.end();) {
    const auto end =
        std::find_if(start, cells_.end(), [](char c) { return c == '\t' || c == '\n'; });
    const size_t room = widths_[column] - characters_in({start, end});
    text.append(flush_right_[column] ? room : 0, ' ').append(start, end);
    if (*end == '\n') {
      text += '\n';
      column = 0;
    } else {
      text.append(flush_right_[column++] ? 2 : room + 2, ' ');
    }
    start = end + 1;
  }
  return text;
}

}  // namespace lb::daemons
