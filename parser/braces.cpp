#include "parser/braces.hpp"

#include <optional>
#include <vector>

#include "base/words.hpp"
#include "parser/word_analysis.hpp"

namespace lb::parser {
namespace {

// A word as a row of items: an unquoted byte stands for itself, any other part for its index.
using Items = std::u32string;
using ItemsView = std::u32string_view;
constexpr char32_t kFirstPart = 256;

struct Range {
  int64_t first;
  int64_t last;
  uint64_t step;
  bool of_letters;
  size_t width;

  uint64_t steps() const {
    return (static_cast<uint64_t>(std::max(first, last)) -
            static_cast<uint64_t>(std::min(first, last))) /
           step;
  }
  Items at(uint64_t index) const {
    const auto value =
        static_cast<int64_t>(first < last ? first + index * step : first - index * step);
    if (of_letters) return Items(1, static_cast<char32_t>(value));
    std::string text = std::to_string(value);
    text.insert(value < 0 ? 1 : 0, width - std::min(width, text.size()), '0');
    return {text.begin(), text.end()};
  }
};

struct Group {
  size_t open;
  size_t close;
  std::vector<size_t> commas;
  std::optional<Range> range;
};

Items items_of(const Word& word) {
  Items items;
  for (const WordPart& part : word.parts) {
    if (!part.is_unquoted_literal()) {
      items += static_cast<char32_t>(kFirstPart + (&part - word.parts.begin()));
      continue;
    }
    for (const char c : part.text()) items += static_cast<unsigned char>(c);
  }
  return items;
}

std::optional<int64_t> signed_number(std::string_view text) {
  return to_number<int64_t>(text.substr(text.starts_with('+') ? 1 : 0));
}

std::optional<Range> parse_range(ItemsView items) {
  constexpr size_t kLongest = 70;
  if (items.size() > kLongest || std::ranges::any_of(items, [](char32_t c) { return c >= 0x80; }))
    return std::nullopt;
  const std::string text(items.begin(), items.end());
  const size_t dots = text.find("..");
  if (dots == std::string::npos) return std::nullopt;
  const size_t more_dots = text.find("..", dots + 2);
  const std::string from = text.substr(0, dots);
  const std::string to = text.substr(dots + 2, more_dots - dots - 2);
  const auto step = more_dots == std::string::npos ? 1 : signed_number(text.substr(more_dots + 2));
  if (!step) return std::nullopt;
  const uint64_t stride = std::max<uint64_t>(*step < 0 ? -static_cast<uint64_t>(*step) : *step, 1);

  const auto is_letter = [](const std::string& end) {
    return end.size() == 1 && end != "_" && is_name(end);
  };
  if (is_letter(from) && is_letter(to)) return Range{from[0], to[0], stride, true, 0};
  const auto first = signed_number(from);
  const auto last = signed_number(to);
  if (!first || !last) return std::nullopt;
  const auto is_padded = [](const std::string& end) {
    return end.starts_with("-0") || (end.size() > 1 && end[0] == '0');
  };
  return Range{*first, *last, stride, false,
               is_padded(from) || is_padded(to) ? std::max(from.size(), to.size()) : 0};
}

// The leftmost pair of braces from `start` on that has a comma or a range in it.
std::optional<Group> find_group(ItemsView items, size_t start) {
  std::optional<Group> found;
  std::vector<Group> open;
  for (size_t at = start; at < items.size() && !(found && open.empty()); ++at) {
    if (items[at] == '{') open.push_back({at});
    if (open.empty()) continue;
    if (items[at] == ',') open.back().commas.push_back(at);
    if (items[at] != '}') continue;
    Group group = std::move(open.back());
    open.pop_back();
    group.close = at;
    if (group.commas.empty())
      group.range = parse_range(items.substr(group.open + 1, at - group.open - 1));
    if ((group.range || !group.commas.empty()) && (!found || group.open < found->open))
      found = std::move(group);
  }
  return found;
}

class Expansion {
 public:
  Expansion(const Word& word, const std::function<void(const Word&)>& take)
      : word_(word), take_(take) {}

  bool expand(const Items& items, size_t start, int depth) const {
    std::optional<Group> group = find_group(items, start);
    if (!group) {
      emit(items);
      return true;
    }
    const auto with = [&](ItemsView choice) {
      return depth < kMaxNesting &&
             expand(Items(items).replace(group->open, group->close + 1 - group->open, choice),
                    group->open, depth + 1);
    };
    if (group->range) {
      bool fits = group->range->steps() < kMostBraceItems;
      for (uint64_t i = 0; fits && i <= group->range->steps(); ++i)
        fits = with(group->range->at(i));
      return fits;
    }
    group->commas.push_back(group->close);
    size_t before = group->open;
    return std::ranges::all_of(group->commas, [&](size_t comma) {
      const size_t begin = std::exchange(before, comma) + 1;
      return with(ItemsView(items).substr(begin, comma - begin));
    });
  }

 private:
  void emit(ItemsView items) const {
    Tree tree;
    Word word;
    while (!items.empty()) {
      const size_t length =
          std::ranges::find_if(items, [](char32_t c) { return c >= kFirstPart; }) - items.begin();
      if (length == 0) {
        word.parts.push_back(tree, word_.parts[items.front() - kFirstPart]);
      } else {
        char* text = tree.allocate<char>(length);
        std::copy_n(items.begin(), length, text);
        word.parts.push_back(tree, {WordPart::Kind::Literal, false, {text, length}});
      }
      items.remove_prefix(std::max<size_t>(length, 1));
    }
    finish(word, tree);
    if (!word.parts.empty()) take_(word);
  }

  const Word& word_;
  const std::function<void(const Word&)>& take_;
};

}  // namespace

bool has_brace_expansion(const Word& word) { return find_group(items_of(word), 0).has_value(); }

bool expand_braces(const Word& word, const std::function<void(const Word&)>& take) {
  return Expansion(word, take).expand(items_of(word), 0, 0);
}

}  // namespace lb::parser
