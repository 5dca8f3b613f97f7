#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parser/bracket.hpp"
#include "parser/characters.hpp"

namespace lb::parser {

// Whether a pattern could read the text as anything but itself.
bool has_pattern_characters(std::string_view text);
// Appends text so that it matches only itself.
void append_pattern_literal(std::string& pattern, std::string_view text);

class ExtendedPattern;

// A compiled shell pattern. The pieces between stars are each found once and never tried again, so
// no pattern takes exponential time.
class Pattern {
 public:
  // In `source`, a backslash quotes the next character. Keeps the memory of an earlier pattern.
  void compile(std::string_view source, bool extended = false);

  bool is_literal() const { return !extended_ && elements_.size() == (literals_.empty() ? 0 : 1); }
  // The ordinary characters; for a literal pattern, all that it matches.
  const std::string& literals() const { return literals_; }
  bool starts_with_period() const;

  bool matches(std::string_view text, Charset& charset) const;
  // The length of the shortest or longest prefix that matches, or npos.
  size_t prefix_length(std::string_view text, bool longest, Charset& charset) const;
  // Where the shortest or longest suffix that matches starts, or npos.
  size_t suffix_start(std::string_view text, bool longest, Charset& charset) const;

  struct Range {
    size_t begin = std::string_view::npos;
    size_t end = std::string_view::npos;
  };
  // The leftmost match from a place on, as long as it can be.
  Range find(std::string_view text, size_t from, Charset& charset) const;

 private:
  struct Element {
    enum class Kind : uint8_t { Literal, AnyCharacter, Bracket, Star };
    Kind kind;
    size_t offset = 0;  // into literals_ or brackets_
    size_t length = 0;
  };
  class Matcher;

  void add_literal(std::string_view text);

  std::shared_ptr<const ExtendedPattern> extended_;  // if set, it does all the work
  std::vector<Element> elements_;
  std::string literals_;
  std::vector<Bracket> brackets_;
  size_t first_star_ = 0;  // both are elements_.size() if there is no star
  size_t last_star_ = 0;
};

}  // namespace lb::parser
