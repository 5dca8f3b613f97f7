#include "shell/state/separators.hpp"

namespace lb::shell {

std::string_view Separators::characters() const {
  return ifs_.value.is_set() ? std::string_view(ifs_.value.text()) : " \t\n";
}

void Separators::rebuild() {
  stamp_ = ifs_.stamp;
  kinds_.fill(kOrdinary);
  kinds_['*'] = kinds_['?'] = kinds_['['] = kinds_['('] = kWildcard;
  for (const char c : characters()) {
    if (parser::is_ascii(c)) {
      kinds_[static_cast<unsigned char>(c)] =
          parser::is_blank(c) || c == '\n' ? kSpace : kDelimiter;
    } else {
      std::fill(kinds_.begin() + 0x80, kinds_.end(), kStartsWideDelimiter);
    }
  }
}

Separators::Match Separators::match_wide(std::string_view text) const {
  const parser::Character next = parser::first_character(text, charset_);
  for (std::string_view rest = characters(); !rest.empty();) {
    const parser::Character separator = parser::first_character(rest, charset_);
    if (separator.code == next.code) return {kDelimiter, next.length};
    rest.remove_prefix(separator.length);
  }
  return {kOrdinary, next.length};
}

std::string_view Separators::joiner() const {
  const std::string_view all = characters();
  return all.empty() ? all : all.substr(0, parser::first_character(all, charset_).length);
}

}  // namespace lb::shell
