#include "parser/cursor.hpp"

#include <algorithm>
#include <cstring>

#include "parser/characters.hpp"

namespace lb::parser {

bool Cursor::pull() {
  const size_t known = text_.size();
  while (!ended_ && text_.size() == known) {
    ended_ = !source_.read_line(text_, known > 0);
    if (!ended_) ++line_;
    if (std::memchr(text_.data() + known, '\0', text_.size() - known)) {
      text_.erase(
          std::remove(text_.begin() + static_cast<std::ptrdiff_t>(known), text_.end(), '\0'),
          text_.end());
    }
  }
  return text_.size() > known;
}

bool Cursor::settle() {
  while (position_ < text_.size() || pull()) {
    if (text_[position_] != '\\' || text_[position_ + 1] != '\n') return true;
    position_ += 2;
  }
  return false;
}

void Cursor::start_command() {
  if (position_ == text_.size()) discard();
}

void Cursor::discard() {
  text_.clear();
  position_ = 0;
  ended_ = false;
  splices_.clear();
  not_arithmetic_.clear();
}

bool Cursor::may_start_arithmetic() const {
  return std::find(not_arithmetic_.begin(), not_arithmetic_.end(), position_) ==
         not_arithmetic_.end();
}

void Cursor::retry_as_substitution(size_t position) {
  rewind(position);
  not_arithmetic_.push_back(position);
}

void Cursor::splice_alias(std::string_view name, std::string_view value) {
  text_.insert(position_, value);
  for (Splice& outer : splices_) outer.end = std::max(outer.end, position_) + value.size();
  splices_.push_back(
      {std::string(name), position_ + value.size(), !value.empty() && is_blank(value.back())});
}

bool Cursor::is_inside_alias(std::string_view name) const {
  return std::any_of(splices_.begin(), splices_.end(),
                     [&](const Splice& splice) { return splice.name == name; });
}

bool Cursor::leave_finished_aliases() {
  bool after_blank = false;
  for (; !splices_.empty() && splices_.back().end <= position_; splices_.pop_back()) {
    after_blank |= splices_.back().ends_in_blank;
  }
  return after_blank;
}

}  // namespace lb::parser
