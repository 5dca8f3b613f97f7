#include "remote/wire/codec.hpp"

#include <utility>

namespace lb::wire {
namespace {

constexpr std::string_view kEnding = "\nENDx\n";
constexpr size_t kMostSections = 64;
// Every word costs some 32 bytes of memory, however short it is on the wire.
constexpr size_t kMostWords = size_t{2} << 20;
constexpr std::string_view kComponents[] = {kUser,        kSendManager, kReceiveManager,
                                            kLoadManager, kTaskManager, kNetwork};

bool is_keyword(std::string_view word) {
  const std::string_view letters = word.substr(0, word.find_last_not_of('x') + 1);
  return word.size() == 4 && !letters.empty() &&
         std::ranges::all_of(letters, [](char c) { return c >= 'A' && c <= 'Z'; });
}

// The paper's pipe lines begin with keywords, but open no section.
bool is_pipe_line(std::string_view section, std::string_view first_word) {
  return section == "UPIP" && (first_word == "LOCL" || first_word == "NLCL");
}

void append_word(std::string& text, std::string_view word, bool disguise) {
  const auto needs_escape = [](unsigned char c) { return c <= ' ' || c == '%' || c >= 0x7f; };
  if (word.empty()) text += '%';
  while (!word.empty()) {
    const size_t plain = std::exchange(disguise, false)
                             ? 0
                             : std::ranges::find_if(word, needs_escape) - word.begin();
    text.append(word, 0, plain);
    if (plain == word.size()) return;
    const unsigned char c = word[plain];
    text += {'%', "0123456789ABCDEF"[c >> 4], "0123456789ABCDEF"[c & 15]};
    word.remove_prefix(plain + 1);
  }
}

void append_head(std::string& text, std::string_view keyword, const Line& head) {
  text += keyword;
  for (size_t i = 0; i < head.size(); ++i) append_word(text += ' ', head.word(i), false);
  text += '\n';
}

void append_line(std::string& text, std::string_view section, const Line& line) {
  const std::string& first = line.word(0);
  append_word(text, first, is_keyword(first) && !is_pipe_line(section, first));
  for (size_t i = 1; i < line.size(); ++i) append_word(text += ' ', line.word(i), false);
  text += '\n';
}

std::string unescape(std::string_view word) {
  if (word.empty()) throw Error("extra spaces and blank lines are not allowed");
  if (word == "%") return "";
  if (std::ranges::none_of(word, [](unsigned char c) { return c < ' ' || c == '%'; }))
    return std::string(word);
  std::string bytes;
  bytes.reserve(word.size());
  for (size_t i = 0; i < word.size(); ++i) {
    unsigned char c = word[i];
    if (c < ' ') throw Error("a control character must be written as %XX");
    if (c == '%') {
      const std::string_view digits = word.substr(i + 1, 2);
      if (std::from_chars(digits.begin(), digits.end(), c, 16).ptr - digits.begin() != 2) {
        throw Error("% must be followed by two hexadecimal digits");
      }
      i += 2;
    }
    bytes += static_cast<char>(c);
  }
  return bytes;
}

class Decoder {
 public:
  explicit Decoder(std::string_view text) : rest_(text) {}

  Message run() {
    try {
      message_.from = address("FROM");
      message_.to = address("TOxx");
      while (body_line()) continue;
      if (!rest_.empty()) throw Error("there is text after ENDx");
    } catch (const Error& error) {
      throw Error("line " + std::to_string(number_) + ": " + error.what());
    }
    return std::move(message_);
  }

 private:
  std::string_view next_line() {
    ++number_;
    const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
    if (end == rest_.end()) throw Error("ENDx is missing");
    const std::string_view line(rest_.begin(), end);
    rest_.remove_prefix(line.size() + 1);
    return line;
  }

  Line words(std::string_view text) {
    std::vector<std::string> found;
    found.reserve(std::min<size_t>(std::ranges::count(text, ' ') + 1, kMostWords));
    while (true) {
      if (++words_ > kMostWords) throw Error("the message has too many words");
      const size_t space = text.find(' ');
      found.push_back(unescape(text.substr(0, space)));
      if (space == std::string_view::npos) return Line(std::move(found));
      text.remove_prefix(space + 1);
    }
  }

  Address address(const std::string& keyword) {
    const Line line = words(next_line());
    if (line.size() != 3 || line.word(0) != keyword || !contains(kComponents, line.word(1))) {
      throw Error("expected " + keyword + ", a component and a machine");
    }
    return {line.word(1), line.word(2)};
  }

  // False at the end of the message.
  bool body_line() {
    const std::string_view text = next_line();
    if (text == "ENDx") return false;
    const std::string_view first = text.substr(0, text.find(' '));
    Section* open = message_.sections.empty() ? nullptr : &message_.sections.back();
    if (is_keyword(first) && !(open != nullptr && is_pipe_line(open->keyword, first))) {
      open_section(std::string(first), text.size() > 4 ? words(text.substr(5)) : Line());
    } else if (open != nullptr) {
      open->lines.push_back(words(text));
    } else {
      throw Error(in_quotes(text) + " is not a section's keyword");
    }
    return true;
  }

  void open_section(const std::string& keyword, Line head) {
    if (keyword == "VERS") {
      if (head.number<int>(0) == kVersion) return;
      throw Error("version " + head.word(0) + " is not spoken here, only " +
                  std::to_string(kVersion));
    }
    if (keyword == "ENDx") throw Error("there is text after ENDx");
    if (message_.find(keyword) != nullptr) throw Error(keyword + " appears twice");
    if (message_.sections.size() == kMostSections) throw Error("there are too many sections");
    message_.sections.push_back({keyword, std::move(head)});
  }

  std::string_view rest_;
  size_t number_ = 0;
  size_t words_ = 0;
  Message message_;
};

}  // namespace

std::string encode(const Message& message) {
  std::string text;
  append_head(text, "FROM", Line::of(message.from.component, message.from.machine));
  append_head(text, "TOxx", Line::of(message.to.component, message.to.machine));
  append_head(text, "VERS", Line::of(kVersion));
  for (const Section& section : message.sections) {
    append_head(text, section.keyword, section.head);
    for (const Line& line : section.lines) append_line(text, section.keyword, line);
  }
  return text += kEnding.substr(1);
}

Message decode(std::string_view text) { return Decoder(text).run(); }

std::string encode_line(const Line& line) {
  std::string text;
  append_line(text, "", line);
  return text;
}

Line decode_line(std::string_view text) {
  Line line;
  for (const std::string_view word : split_words(text, " ")) line.add(unescape(word));
  return line;
}

std::optional<Message> MessageBuffer::next() {
  if (!std::string_view("FROM ").starts_with(std::string_view(bytes_).substr(0, 5))) {
    throw Error("line 1: a message begins with FROM");
  }
  const size_t ending = bytes_.find(kEnding, searched_);
  const size_t size = ending == std::string::npos ? bytes_.size() : ending + kEnding.size();
  if (size > limit_) throw Error("the message is over " + std::to_string(limit_) + " bytes long");
  if (ending == std::string::npos) {
    searched_ = size - std::min(size, kEnding.size());
    return std::nullopt;
  }
  Message message = decode(std::string_view(bytes_).substr(0, size));
  bytes_ = bytes_.substr(size);
  searched_ = 0;
  return message;
}

std::string MessageBuffer::take_rest() {
  searched_ = 0;
  return std::exchange(bytes_, {});
}

}  // namespace lb::wire
