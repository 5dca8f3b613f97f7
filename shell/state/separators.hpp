#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "parser/characters.hpp"
#include "shell/state/symbols.hpp"

namespace lb::shell {

// IFS as a table, so that splitting looks at each byte once.
class Separators {
 public:
  enum Kind : uint8_t {
    kOrdinary = 0,
    kWildcard,  // not a separator, but it may make its field a pattern
    kSpace,
    kDelimiter,
    kStartsWideDelimiter,
  };
  struct Match {
    Kind kind;
    size_t length;
  };

  Separators(const Variable& ifs, parser::Charset& charset) : ifs_(ifs), charset_(charset) {}

  const Separators& current() {
    if (stamp_ != ifs_.stamp) rebuild();
    return *this;
  }

  Kind kind_of(char c) const { return kinds_[static_cast<unsigned char>(c)]; }
  // What the text starts with: never kStartsWideDelimiter.
  Match match(std::string_view text) const {
    const Kind kind = kind_of(text.front());
    return kind == kStartsWideDelimiter ? match_wide(text) : Match{kind, 1};
  }
  // What "$*" puts between the parameters.
  std::string_view joiner() const;

 private:
  std::string_view characters() const;
  void rebuild();
  Match match_wide(std::string_view text) const;

  const Variable& ifs_;
  parser::Charset& charset_;
  int64_t stamp_ = -1;
  std::array<Kind, 256> kinds_;
};

}  // namespace lb::shell
