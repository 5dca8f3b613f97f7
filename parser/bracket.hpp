#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "parser/characters.hpp"

namespace lb::parser {

// A bracket expression such as [!a-z[:digit:]]. Ranges go by code point.
class Bracket {
 public:
  // `text` follows the '['. If it holds a whole expression, that is removed from it.
  static std::optional<Bracket> take(std::string_view& text);

  bool contains(char32_t code, Charset& charset) const {
    return negated_ != (code < ascii_.size() ? ascii_[code] : lists_wide(code, charset));
  }

 private:
  bool lists_wide(char32_t code, Charset& charset) const;

  std::bitset<128> ascii_;
  bool negated_ = false;
  std::string items_;  // read again for other characters, as their meaning depends on the locale
};

}  // namespace lb::parser
