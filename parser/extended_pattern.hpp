#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "parser/pattern.hpp"

namespace lb::parser {

// A pattern with ?(…), *(…), +(…), @(…) or !(…). It follows all ways of matching at once, as a set
// of positions, so it never backtracks.
class ExtendedPattern {
 public:
  using Positions = std::vector<size_t>;  // sorted

  // Null if the source has no such group.
  static std::shared_ptr<const ExtendedPattern> compile(std::string_view source);

  // Where a match that begins at `start` can end.
  Positions ends(std::string_view text, size_t start, Charset& charset) const;
  bool starts_with_period() const { return starts_with_period(nodes_); }

 private:
  struct Node;
  using Nodes = std::vector<Node>;
  struct Node {
    char group = 0;  // its operator, or 0 for a star or a piece
    bool is_star = false;
    bool is_inner = false;  // deep within other groups
    Pattern piece;
    std::vector<Nodes> alternatives;
  };
  struct Unit;
  class Matcher;

  static std::vector<Unit> units_of(std::string_view source);
  static Nodes parse(std::span<const Unit> units, int depth);
  static bool starts_with_period(const Nodes& nodes);

  Nodes nodes_;
};

}  // namespace lb::parser
