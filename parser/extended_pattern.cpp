#include "parser/extended_pattern.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace lb::parser {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr int kDeepestGroup = 32;

// The length of the escape, bracket expression or single byte that the source starts with.
size_t unit_length(std::string_view source) {
  if (source.front() == '\\') return std::min<size_t>(2, source.size());
  std::string_view rest = source.substr(1);
  return source.front() == '[' && Bracket::take(rest) ? source.size() - rest.size() : 1;
}

// If the source starts with a whole group, removes it and returns its alternatives.
std::vector<std::string_view> take_group(std::string_view& source) {
  if (source.size() < 3 || source[1] != '(' || std::string_view("?*+@!").find(source[0]) == kNone)
    return {};
  std::vector<std::string_view> alternatives;
  size_t begin = 2;
  int depth = 1;
  for (size_t at = begin; at < source.size(); at += unit_length(source.substr(at))) {
    depth += (source[at] == '(') - (source[at] == ')');
    if (depth == 0 || (depth == 1 && source[at] == '|')) {
      alternatives.push_back(source.substr(begin, at - begin));
      begin = at + 1;
    }
    if (depth == 0) {
      source.remove_prefix(begin);
      return alternatives;
    }
  }
  return {};
}

}  // namespace

class ExtendedPattern::Matcher {
 public:
  Matcher(std::string_view text, Charset& charset) : text_(text), charset_(charset) {}

  Positions advance(const Nodes& nodes, Positions positions) const {
    for (const Node& node : nodes) {
      if (!positions.empty()) positions = advance(node, positions);
    }
    return positions;
  }

 private:
  Positions advance(const Node& node, const Positions& from) const {
    if (node.is_star) return all_from(from.front());
    std::set<size_t> reached;
    if (node.group == '?' || node.group == '*') reached.insert(from.begin(), from.end());
    if (node.group == 0) {
      for (const size_t start : from) {
        const size_t length = node.piece.prefix_length(text_.substr(start), true, charset_);
        if (length != kNone) reached.insert(start + length);
      }
    } else if (node.group == '!') {
      for (const size_t start : from) {
        std::ranges::set_difference(all_from(start), once(node, {start}),
                                    std::inserter(reached, reached.end()));
      }
    } else {
      for (Positions fresh = from; !fresh.empty();) {
        fresh = once(node, fresh);
        std::erase_if(fresh, [&](size_t end) { return !reached.insert(end).second; });
        if (node.group == '?' || node.group == '@') break;
      }
    }
    return {reached.begin(), reached.end()};
  }

  Positions once(const Node& group, const Positions& from) const {
    Positions all;
    for (const Nodes& alternative : group.alternatives) {
      Positions merged;
      std::ranges::set_union(all, advance(alternative, from), std::back_inserter(merged));
      all = std::move(merged);
    }
    return all;
  }

  Positions all_from(size_t at) const {
    Positions positions{at};
    while (at < text_.size())
      positions.push_back(at += first_character(text_.substr(at), charset_).length);
    return positions;
  }

  std::string_view text_;
  Charset& charset_;
};

ExtendedPattern::Nodes ExtendedPattern::parse(std::string_view source, int depth) {
  Nodes nodes;
  std::string piece;
  const auto end_piece = [&] {
    if (!piece.empty()) nodes.emplace_back().piece.compile(std::exchange(piece, {}));
  };
  while (!source.empty()) {
    const char first = source.front();
    const auto alternatives =
        depth < kDeepestGroup ? take_group(source) : std::vector<std::string_view>();
    if (!alternatives.empty()) {
      end_piece();
      nodes.push_back({.group = first});
      for (const std::string_view each : alternatives)
        nodes.back().alternatives.push_back(parse(each, depth + 1));
      continue;
    }
    const size_t length = unit_length(source);
    if (first == '*') {
      end_piece();
      nodes.push_back({.is_star = true});
    } else {
      piece += source.substr(0, length);
    }
    source.remove_prefix(length);
  }
  end_piece();
  return nodes;
}

std::shared_ptr<const ExtendedPattern> ExtendedPattern::compile(std::string_view source) {
  if (source.find('(') == kNone) return nullptr;
  auto pattern = std::make_shared<ExtendedPattern>();
  pattern->nodes_ = parse(source, 0);
  return std::ranges::any_of(pattern->nodes_, &Node::group) ? pattern : nullptr;
}

ExtendedPattern::Positions ExtendedPattern::ends(std::string_view text, size_t start,
                                                 Charset& charset) const {
  return Matcher(text, charset).advance(nodes_, {start});
}

bool ExtendedPattern::starts_with_period(const Nodes& nodes) {
  if (nodes.empty() || nodes[0].group == '!') return false;
  return nodes[0].piece.starts_with_period() ||
         std::ranges::any_of(nodes[0].alternatives,
                             [](const Nodes& each) { return starts_with_period(each); });
}

}  // namespace lb::parser
