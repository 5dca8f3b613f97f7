// Text for a terminal, some of which other users have written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lb::daemons {

// Bytes that are not UTF-8, and the C1 controls, are spelled as \xNN.
std::string as_utf8(std::string_view bytes);
// In local time.
std::string date_text(int64_t seconds_since_1970, const char* format);

class Table {
 public:
  // A heading that begins with '>' has its column flush right.
  explicit Table(std::vector<std::string> headings);

  // It may have fewer cells than there are columns.
  void add(const std::vector<std::string>& row);
  std::string text() const;

 private:
  std::vector<bool> flush_right_;
  std::vector<size_t> widths_;
  std::string cells_;  // each ends with a tab, or at the end of its row with a newline
};

}  // namespace lb::daemons
