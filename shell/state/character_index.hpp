#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "parser/characters.hpp"

namespace lb::shell {

// Finds characters by their number. It goes on from the last that it found, so that a loop over
// ${text:i:1} takes linear time.
class CharacterIndex {
 public:
  size_t count();
  // Where the character starts, or the size of the text if there are fewer.
  size_t offset_of(size_t character);

 private:
  friend class CharacterIndexes;

  parser::Charset* charset_ = nullptr;
  std::string_view text_;
  int64_t stamp_ = 0;
  size_t ascii_ = 0;  // so many bytes at the start are known to be ASCII
  // These are for UTF-8.
  size_t character_ = 0;
  size_t offset_ = 0;
  std::optional<size_t> count_;
};

// The indexes of the last few long texts.
class CharacterIndexes {
 public:
  explicit CharacterIndexes(parser::Charset& charset) : charset_(charset) {}

  // The stamp is that of the variable that holds the text, or 0. Valid until the next call.
  CharacterIndex& of(std::string_view text, int64_t stamp);

 private:
  parser::Charset& charset_;
  CharacterIndex scratch_;
  std::array<CharacterIndex, 4> kept_;
  size_t next_ = 0;
};

}  // namespace lb::shell
