#include "remote/wire/message.hpp"

namespace lb::wire {

void Line::add(std::span<const std::string> words) {
  words_.insert(words_.end(), words.begin(), words.end());
}

const std::string& Line::word(size_t index) const {
  if (index >= words_.size()) {
    throw Error(words_.empty()
                    ? "a keyword or line lacks the words that must follow"
                    : "the line " + in_quotes(join_words(words_)) + " has too few words");
  }
  return words_[index];
}

std::vector<std::string> Line::words_from(size_t index) const {
  return {words_.begin() + static_cast<ptrdiff_t>(std::min(index, size())), words_.end()};
}

Section& Message::section(std::string_view keyword) {
  const auto found = std::ranges::find(sections, keyword, &Section::keyword);
  return found != sections.end() ? *found : add(keyword);
}

const Section* Message::find(std::string_view keyword) const {
  const auto found = std::ranges::find(sections, keyword, &Section::keyword);
  return found != sections.end() ? &*found : nullptr;
}

const Section& Message::require(std::string_view keyword) const {
  if (const Section* found = find(keyword)) return *found;
  throw Error("the section " + std::string(keyword) + " is missing");
}

std::span<const Line> Message::lines(std::string_view keyword) const {
  const Section* found = find(keyword);
  return found != nullptr ? found->lines : std::span<const Line>();
}

std::string Message::value(std::string_view keyword) const {
  const Section* found = find(keyword);
  return found != nullptr ? found->head.word(0) : "";
}

Line prose(std::string_view text) {
  Line line;
  for (const std::string_view word : split_words(text, " ")) line.add(word);
  return line;
}

Message error_message(Address from, Address to, std::string_view kind, std::string_view text) {
  Message message(std::move(from), std::move(to));
  message.add("EROR", kind, prose(text).words_from(0));
  return message;
}

std::string error_text(const Section& error) {
  return printable(join_words(error.head.words_from(1)));
}

}  // namespace lb::wire
