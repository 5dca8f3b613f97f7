#include "parser/tree.hpp"

#include "parser/pattern.hpp"

namespace lb::parser {

Tree::Tree() = default;

Tree::~Tree() {
  for (Name* name : names_) --name->references;
  for (Pattern* pattern : patterns_) std::destroy_at(pattern);
}

void Tree::add_block(size_t least) {
  constexpr size_t kSmallest = 1000;
  constexpr size_t kMostDoublings = 6;
  const size_t size = std::max(least, kSmallest << std::min(blocks_.size() / 4, kMostDoublings));
  blocks_.reserve(8);
  free_ = {blocks_.emplace_back(std::make_unique_for_overwrite<char[]>(size)).get(), size};
}

Pattern& Tree::make_pattern() {
  return *patterns_.push_back(*this, new (take(sizeof(Pattern))) Pattern);
}

}  // namespace lb::parser
