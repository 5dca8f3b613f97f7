// The text messages that all components exchange; man/lb-protocol.7 describes them.
#pragma once

#include <concepts>
#include <deque>
#include <initializer_list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/words.hpp"

namespace lb::wire {

constexpr int kVersion = 1;
// A request holds arguments and an environment of up to 6 MiB, which escaping can triple.
constexpr size_t kLargestRequest = size_t{32} << 20;
constexpr size_t kLargestQuery = size_t{1} << 20;

constexpr std::string_view kUser = "USER";
constexpr std::string_view kSendManager = "LBSM";
constexpr std::string_view kReceiveManager = "LBRM";
constexpr std::string_view kLoadManager = "LIMx";
constexpr std::string_view kTaskManager = "TIMx";
constexpr std::string_view kNetwork = "NETx";

// What is wrong with a message, in words for its sender.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The words of one line. Reading a word that is absent or ill-formed throws Error.
class Line {
 public:
  Line() = default;
  explicit Line(std::vector<std::string> words) : words_(std::move(words)) {}
  template <class... Words>
  static Line of(const Words&... words) {
    Line line;
    line.words_.reserve(sizeof...(words));
    (line.add(words), ...);
    return line;
  }

  void add(std::string_view word) { words_.emplace_back(word); }
  void add(std::span<const std::string> words);
  void add(std::integral auto number) { words_.push_back(std::to_string(+number)); }

  size_t size() const { return words_.size(); }
  const std::string& word(size_t index) const;
  std::vector<std::string> words_from(size_t index) const;
  template <class Number>
  Number number(size_t index) const {
    if (const auto value = to_number<Number>(word(index))) return *value;
    throw Error(in_quotes(word(index)) + " is not a fitting number");
  }
  bool flag(size_t index) const { return number<int>(index) != 0; }
  // The index of the word among `names`, as an enumerator.
  template <class Enum>
  Enum choice(size_t index, std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, word(index));
    if (found == names.end()) throw Error(in_quotes(word(index)) + " is not known here");
    return static_cast<Enum>(found - names.begin());
  }
  bool operator==(const Line&) const = default;

 private:
  std::vector<std::string> words_;
};

struct Section {
  std::string keyword;
  Line head;  // what follows the keyword on its line
  std::vector<Line> lines;

  template <class... Words>
  void add(const Words&... words) {
    lines.push_back(Line::of(words...));
  }
  bool operator==(const Section&) const = default;
};

struct Address {
  Address() = default;
  Address(std::string_view which, std::string_view where) : component(which), machine(where) {}
  bool operator==(const Address&) const = default;

  std::string component;
  std::string machine;
};

struct Message {
  Message() = default;
  Message(Address sender, Address recipient) : from(std::move(sender)), to(std::move(recipient)) {}

  template <class... Words>
  Section& add(std::string_view keyword, const Words&... head) {
    return sections.emplace_back(Section{std::string(keyword), Line::of(head...)});
  }
  // The section, which is added at the end if it is not there yet.
  Section& section(std::string_view keyword);

  const Section* find(std::string_view keyword) const;
  const Section& require(std::string_view keyword) const;
  // None if the section is absent.
  std::span<const Line> lines(std::string_view keyword) const;
  // The first word after the keyword, or "" if the section is absent.
  std::string value(std::string_view keyword) const;
  Message reply() const { return {to, from}; }
  bool operator==(const Message&) const = default;

  Address from;
  Address to;
  std::deque<Section> sections;
};

// The kinds of EROR.
constexpr std::string_view kBadMessage = "bad";
constexpr std::string_view kForbidden = "forbidden";
constexpr std::string_view kUnreached = "unreached";  // the request certainly had no effect
constexpr std::string_view kOutcomeUnknown = "lost";  // it may have had

// Free text travels as words, which keeps it readable.
Line prose(std::string_view text);
Message error_message(Address from, Address to, std::string_view kind, std::string_view text);
std::string error_text(const Section& error);

}  // namespace lb::wire
