#include "base/words.hpp"

namespace lb {

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    const size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string join_words(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const unsigned char c : text) {
    if (c >= ' ' && c != 0x7f) {
      shown += static_cast<char>(c);
    } else if (const size_t named = std::string_view("\n\r\t").find(static_cast<char>(c));
               named < 3) {
      shown += {'\\', "nrt"[named]};
    } else {
      shown += {'\\', 'x', "0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]};
    }
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 200;
  return '\'' + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::optional<std::string_view> find_variable(std::span<const std::string> environment,
                                              std::string_view name) {
  for (const std::string_view entry : environment) {
    if (entry.starts_with(name) && entry.substr(name.size()).starts_with('=')) {
      return entry.substr(name.size() + 1);
    }
  }
  return std::nullopt;
}

std::vector<char*> c_strings(std::span<const std::string> words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace lb
