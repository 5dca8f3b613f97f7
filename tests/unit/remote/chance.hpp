#pragma once

#include <random>
#include <string>
#include <vector>

// Seeded, so that a failure can be repeated.
class Chance {
 public:
  size_t below(size_t limit) { return generator_() % limit; }

  template <class Item>
  const Item& one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

  std::string bytes(size_t longest) {
    std::string text(below(longest + 1), '\0');
    for (char& c : text) c = static_cast<char>(below(256));
    return text;
  }

  // Replaces a short stretch by noise, or by another stretch of the text.
  std::string damaged(std::string text) {
    const std::string patch = below(2) == 0 ? bytes(3) : text.substr(below(text.size()), below(12));
    return text.replace(below(text.size()), below(8), patch);
  }

 private:
  std::mt19937 generator_{1987};
};
