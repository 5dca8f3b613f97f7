#include "parser/pattern.hpp"

#include <algorithm>
#include <cstring>

#include "parser/extended_pattern.hpp"

namespace lb::parser {
namespace {

constexpr size_t kNone = std::string_view::npos;

constexpr bool is_pattern_operator(char c) { return c == '*' || c == '?' || c == '[' || c == '\\'; }

// Also covers what has a meaning only inside brackets and groups.
constexpr bool needs_backslash(char c) {
  return is_pattern_operator(c) || c == ']' || c == '!' || c == '^' || c == '-' || c == '(' ||
         c == ')' || c == '|';
}

}  // namespace

// Places the pieces of a pattern in one text. A piece is a run of elements without a star.
class Pattern::Matcher {
 public:
  using Piece = std::span<const Element>;

  Matcher(const Pattern& pattern, std::string_view text, Charset& charset)
      : pattern_(pattern), text_(text), charset_(charset) {}

  bool has_star() const { return pattern_.first_star_ < pattern_.elements_.size(); }
  Piece head() const { return Piece(pattern_.elements_).first(pattern_.first_star_); }
  Piece tail() const {
    return Piece(pattern_.elements_).subspan(has_star() ? pattern_.last_star_ + 1 : 0);
  }

  // Where the piece ends if it starts at `at`.
  size_t forward(Piece piece, size_t at) const {
    for (const Element& element : piece) {
      const std::string_view rest = text_.substr(at);
      if (rest.empty()) return kNone;
      if (element.kind == Element::Kind::Literal) {
        const std::string_view wanted = literal(element);
        if (rest.front() != wanted.front() || !rest.starts_with(wanted)) return kNone;
        at += wanted.size();
      } else {
        const Character character = first_character(rest, charset_);
        if (!admits(element, character)) return kNone;
        at += character.length;
      }
    }
    return at;
  }

  // Where the piece starts if it ends at `at`.
  size_t backward(Piece piece, size_t at) const {
    for (auto element = piece.rbegin(); element != piece.rend(); ++element) {
      const std::string_view rest = text_.substr(0, at);
      if (rest.empty()) return kNone;
      if (element->kind == Element::Kind::Literal) {
        const std::string_view wanted = literal(*element);
        if (rest.back() != wanted.back() || !rest.ends_with(wanted)) return kNone;
        at -= wanted.size();
      } else {
        const Character character = last_character(rest, charset_);
        if (!admits(*element, character)) return kNone;
        at -= character.length;
      }
    }
    return at;
  }

  Range leftmost(Piece piece, size_t from) const {
    for (size_t at = from;; at += first_character(text_.substr(at), charset_).length) {
      if (!piece.empty() && piece.front().kind == Element::Kind::Literal) {
        const std::string_view wanted = literal(piece.front());
        const void* found =
            ::memmem(text_.data() + at, text_.size() - at, wanted.data(), wanted.size());
        if (!found) return {};
        at = static_cast<const char*>(found) - text_.data();
      }
      if (const size_t end = forward(piece, at); end != kNone) return {at, end};
      if (at == text_.size()) return {};
    }
  }

  Range rightmost(Piece piece, size_t limit) const {
    for (size_t at = limit;; at -= last_character(text_.substr(0, at), charset_).length) {
      if (const size_t begin = backward(piece, at); begin != kNone) return {begin, at};
      if (at == 0) return {};
    }
  }

  // The earliest place where all that precedes the last star can end.
  size_t before_last_star() const {
    size_t at = forward(head(), 0);
    const auto& elements = pattern_.elements_;
    for (size_t star = pattern_.first_star_; at != kNone && star < pattern_.last_star_;) {
      const size_t begin = ++star;
      while (elements[star].kind != Element::Kind::Star) ++star;
      at = leftmost(Piece(elements).subspan(begin, star - begin), at).end;
    }
    return at;
  }

  // The latest place where all that follows the first star can start.
  size_t after_first_star() const {
    size_t at = backward(tail(), text_.size());
    const auto& elements = pattern_.elements_;
    for (size_t star = pattern_.last_star_; at != kNone && star > pattern_.first_star_;) {
      const size_t end = star--;
      while (elements[star].kind != Element::Kind::Star) --star;
      at = rightmost(Piece(elements).subspan(star + 1, end - star - 1), at).begin;
    }
    return at;
  }

 private:
  std::string_view literal(const Element& element) const {
    return {pattern_.literals_.data() + element.offset, element.length};
  }

  bool admits(const Element& element, Character character) const {
    return element.kind == Element::Kind::AnyCharacter ||
           pattern_.brackets_[element.offset].contains(character.code, charset_);
  }

  const Pattern& pattern_;
  std::string_view text_;
  Charset& charset_;
};

bool has_pattern_characters(std::string_view text) {
  return std::any_of(text.begin(), text.end(), needs_backslash);
}

void append_pattern_literal(std::string& pattern, std::string_view text) {
  while (true) {
    const size_t plain = std::find_if(text.begin(), text.end(), needs_backslash) - text.begin();
    pattern += text.substr(0, plain);
    if (plain == text.size()) return;
    pattern += '\\';
    pattern += text[plain];
    text.remove_prefix(plain + 1);
  }
}

void Pattern::add_literal(std::string_view text) {
  if (elements_.empty() || elements_.back().kind != Element::Kind::Literal) {
    elements_.push_back({Element::Kind::Literal, literals_.size()});
  }
  elements_.back().length += text.size();
  literals_ += text;
}

void Pattern::compile(std::string_view source, bool extended) {
  extended_ = extended ? ExtendedPattern::compile(source) : nullptr;
  elements_.clear();
  literals_.clear();
  brackets_.clear();
  first_star_ = last_star_ = kNone;
  bool brackets_can_close = true;  // so that a long run of '[' is not searched again and again
  while (!source.empty()) {
    const size_t plain =
        std::find_if(source.begin(), source.end(), is_pattern_operator) - source.begin();
    if (plain > 0) {
      add_literal(source.substr(0, plain));
      source.remove_prefix(plain);
      continue;
    }
    const char c = source.front();
    source.remove_prefix(1);
    if (c == '*') {
      if (!elements_.empty() && elements_.back().kind == Element::Kind::Star) continue;
      last_star_ = elements_.size();
      first_star_ = std::min(first_star_, last_star_);
      elements_.push_back({Element::Kind::Star});
    } else if (c == '?') {
      elements_.push_back({Element::Kind::AnyCharacter});
    } else if (c == '\\') {
      add_literal(source.empty() ? "\\" : source.substr(0, 1));
      source.remove_prefix(source.empty() ? 0 : 1);
    } else if (auto bracket = brackets_can_close ? Bracket::take(source) : std::nullopt) {
      elements_.push_back({Element::Kind::Bracket, brackets_.size()});
      brackets_.push_back(std::move(*bracket));
    } else {
      brackets_can_close = brackets_can_close && source.size() < 1024;
      add_literal("[");
    }
  }
  if (first_star_ == kNone) first_star_ = last_star_ = elements_.size();
}

bool Pattern::starts_with_period() const {
  if (extended_) return extended_->starts_with_period();
  return !elements_.empty() && elements_[0].kind == Element::Kind::Literal && literals_[0] == '.';
}

bool Pattern::matches(std::string_view text, Charset& charset) const {
  if (is_literal()) return text == literals_;
  if (extended_) return prefix_length(text, true, charset) == text.size();
  const Matcher matcher(*this, text, charset);
  if (!matcher.has_star()) return matcher.forward(matcher.head(), 0) == text.size();
  const size_t tail_begin = matcher.backward(matcher.tail(), text.size());
  return tail_begin != kNone && matcher.before_last_star() <= tail_begin;
}

size_t Pattern::prefix_length(std::string_view text, bool longest, Charset& charset) const {
  if (extended_) {
    const auto ends = extended_->ends(text, 0, charset);
    return ends.empty() ? kNone : longest ? ends.back() : ends.front();
  }
  const Matcher matcher(*this, text, charset);
  size_t end = matcher.before_last_star();
  if (end != kNone && matcher.has_star()) {
    const auto tail = longest ? matcher.rightmost(matcher.tail(), text.size())
                              : matcher.leftmost(matcher.tail(), end);
    end = tail.begin >= end ? tail.end : kNone;
  }
  return end;
}

size_t Pattern::suffix_start(std::string_view text, bool longest, Charset& charset) const {
  if (extended_) {
    for (size_t at = longest ? 0 : text.size();;) {
      if (matches(text.substr(at), charset)) return at;
      if (at == (longest ? text.size() : 0)) return kNone;
      at = longest ? at + first_character(text.substr(at), charset).length
                   : at - last_character(text.substr(0, at), charset).length;
    }
  }
  const Matcher matcher(*this, text, charset);
  size_t begin = matcher.after_first_star();
  if (begin != kNone && matcher.has_star()) {
    const auto head =
        longest ? matcher.leftmost(matcher.head(), 0) : matcher.rightmost(matcher.head(), begin);
    begin = head.end <= begin ? head.begin : kNone;
  }
  return begin;
}

Pattern::Range Pattern::find(std::string_view text, size_t from, Charset& charset) const {
  if (!extended_) {
    // If what follows the first star fails after the leftmost head, it fails after any later one.
    const Matcher matcher(*this, text, charset);
    const Range head = matcher.leftmost(matcher.head(), from);
    if (head.begin == kNone || !matcher.has_star()) return head;
    const size_t length = prefix_length(text.substr(head.begin), true, charset);
    return length == kNone ? Range{} : Range{head.begin, head.begin + length};
  }
  for (size_t at = from;; at += first_character(text.substr(at), charset).length) {
    const size_t length = prefix_length(text.substr(at), true, charset);
    if (length != kNone) return {at, at + length};
    if (at == text.size()) return {};
  }
}

}  // namespace lb::parser
