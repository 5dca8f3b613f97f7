#include "shell/state/character_index.hpp"

#include <algorithm>

namespace lb::shell {

size_t CharacterIndex::count() {
  ascii_ += parser::ascii_prefix_length(text_.substr(ascii_));
  if (ascii_ == text_.size() || !charset_->is_utf8()) return text_.size();
  if (!count_) count_ = ascii_ + parser::count_characters(text_.substr(ascii_), *charset_);
  return *count_;
}

size_t CharacterIndex::offset_of(size_t character) {
  if (character >= text_.size()) return text_.size();
  if (character > ascii_)
    ascii_ += parser::ascii_prefix_length(text_.substr(ascii_, character - ascii_));
  if (character <= ascii_ || !charset_->is_utf8()) return character;

  if (character_ < ascii_ || character < character_ / 2) character_ = offset_ = ascii_;
  for (; character_ < character && offset_ < text_.size(); ++character_)
    offset_ += parser::decode(text_.substr(offset_), true).length;
  for (; character_ > character; --character_)
    offset_ -= parser::last_character(text_.substr(0, offset_), *charset_).length;
  return offset_;
}

CharacterIndex& CharacterIndexes::of(std::string_view text, int64_t stamp) {
  constexpr size_t kShort = 32;
  CharacterIndex* index = &scratch_;
  if (stamp != 0 && text.size() > kShort) {
    for (CharacterIndex& kept : kept_) {
      if (kept.stamp_ == stamp && kept.text_.data() == text.data()) return kept;
    }
    index = &kept_[next_++ % kept_.size()];
  }
  *index = {};
  index->charset_ = &charset_;
  index->text_ = text;
  index->stamp_ = stamp;
  return *index;
}

}  // namespace lb::shell
