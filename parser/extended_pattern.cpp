#include "parser/extended_pattern.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace lb::parser {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr int kDeepestGroup = 32;

}  // namespace

// An escape, a bracket expression or a single byte.
struct ExtendedPattern::Unit {
  std::string_view text;
  size_t to_closer = 0;  // for a '(', how many units further its ')' is, if it has one
};

std::vector<ExtendedPattern::Unit> ExtendedPattern::units_of(std::string_view source) {
  std::vector<Unit> units;
  std::vector<size_t> open;
  bool brackets_can_close = true;  // as in Pattern::compile()
  while (!source.empty()) {
    std::string_view rest = source.substr(source.front() == '\\' && source.size() > 1 ? 2 : 1);
    if (source.front() == '[' && brackets_can_close && !Bracket::take(rest))
      brackets_can_close = rest.size() < 1024;
    if (source.front() == '(') open.push_back(units.size());
    if (source.front() == ')' && !open.empty()) {
      units[open.back()].to_closer = units.size() - open.back();
      open.pop_back();
    }
    units.push_back({source.substr(0, source.size() - rest.size())});
    source = rest;
  }
  return units;
}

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

  // Groups within groups are asked the same again and again, which would take exponential time.
  Positions once(const Node& group, const Positions& from) const {
    if (!group.is_inner) return try_alternatives(group, from);
    std::set<size_t> all;
    for (const size_t start : from) {
      const auto [known, is_new] = known_.try_emplace({&group, start});
      if (is_new) known->second = try_alternatives(group, {start});
      all.insert(known->second.begin(), known->second.end());
    }
    return {all.begin(), all.end()};
  }

  Positions try_alternatives(const Node& group, const Positions& from) const {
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
  mutable std::map<std::pair<const Node*, size_t>, Positions> known_;
};

ExtendedPattern::Nodes ExtendedPattern::parse(std::span<const Unit> units, int depth) {
  Nodes nodes;
  std::string piece;
  const auto end_piece = [&] {
    if (!piece.empty()) nodes.emplace_back().piece.compile(std::exchange(piece, {}));
  };
  for (size_t at = 0; at < units.size(); ++at) {
    const char first = units[at].text.front();
    const size_t to_closer = at + 1 < units.size() ? units[at + 1].to_closer : 0;
    if (to_closer > 0 && depth < kDeepestGroup && std::string_view("?*+@!").find(first) != kNone) {
      end_piece();
      nodes.push_back({.group = first, .is_inner = depth > 2});
      size_t begin = at + 2;
      const size_t closer = at + 1 + to_closer;
      for (at = begin;; at += units[at].to_closer + 1) {
        if (at < closer && units[at].text != "|") continue;
        nodes.back().alternatives.push_back(parse(units.subspan(begin, at - begin), depth + 1));
        if (at == closer) break;
        begin = at + 1;
      }
    } else if (first == '*') {
      end_piece();
      nodes.push_back({.is_star = true});
    } else {
      piece += units[at].text;
    }
  }
  end_piece();
  return nodes;
}

std::shared_ptr<const ExtendedPattern> ExtendedPattern::compile(std::string_view source) {
  if (source.find('(') == kNone) return nullptr;
  auto pattern = std::make_shared<ExtendedPattern>();
  pattern->nodes_ = parse(units_of(source), 0);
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
