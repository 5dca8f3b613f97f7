#include "daemons/config/config_text.hpp"

#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {
namespace {

// What editors and web pages put into text unseen: a byte order mark, and kinds of space.
constexpr std::pair<std::string_view, std::string_view> kUnseen[] = {
    {"\uFEFF", ""}, {"\u200B", ""}, {"\u00A0", " "}, {"\u202F", " "}, {"\u3000", " "}};
constexpr std::string_view kPunctuation[] = {",",      ";",      "\"",     "'",     "`",
                                             "\u2018", "\u201C", "\u201D", "\uFF0C"};

std::string as_it_looks(std::string_view text) {
  std::string seen;
  while (!text.empty()) {
    const auto* unseen = std::ranges::find_if(
        kUnseen, [&](const auto& each) { return text.starts_with(each.first); });
    const bool is_unseen = unseen != std::end(kUnseen);
    seen += is_unseen ? unseen->second : text.substr(0, 1);
    text.remove_prefix(is_unseen ? unseen->first.size() : 1);
  }
  return seen;
}

ConfigLine parse_line(std::string_view written, const Place& place) {
  if (contains(written, '\0')) place.fail("this is not plain text; save the file as UTF-8");
  const std::string text = as_it_looks(written.substr(0, written.find('#')));
  ConfigLine line{place};
  for (const std::string_view word : split_words(text, " \t\f\v")) {
    // Read as part of a name, these would quietly empty a NOTUSER or NOTCOMMAND line.
    if (std::ranges::any_of(kPunctuation, [&](auto mark) { return word.find(mark) != word.npos; }))
      place.fail(in_quotes(word) + ": separate words with blanks, and use no quotes");
    if (word.starts_with("//")) place.fail("a comment begins with #, not //");
    if (!line.keyword.empty()) {
      line.values.emplace_back(word);
    } else {
      for (const unsigned char c : word) line.keyword += static_cast<char>(std::toupper(c));
    }
  }
  return line;
}

}  // namespace

const Name* find_name(const std::vector<Name>& names, std::string_view text) {
  const auto found = std::ranges::find(names, text, &Name::text);
  return found != names.end() ? &*found : nullptr;
}

void ConfigLine::expect_no_values() const {
  if (!values.empty())
    place.fail(keyword + " stands alone on its line, without " + in_quotes(values[0]));
}

const std::vector<std::string>& ConfigLine::some_values() const {
  if (values.empty()) place.fail(keyword + " needs at least one value");
  return values;
}

void ConfigLine::expect_no_keywords(std::span<const std::string_view> keywords) const {
  for (const std::string& value : values) {
    // In small letters, "time" or "user" may well be a name.
    const std::string small = lower_case(value);
    const bool is_no_name = small.starts_with("not") || small.starts_with("local");
    const auto is_meant = [&](std::string_view each) {
      return each == value || (is_no_name && lower_case(each) == small);
    };
    if (std::ranges::any_of(keywords, is_meant))
      place.fail(value + " must begin a line of its own");
  }
}

// Taken as they are, these would name nothing, and a prohibition would quietly not hold.
void ConfigLine::add_names(std::vector<Name>& names) const {
  for (const std::string& value : some_values()) {
    if (value.find_first_of("*?") != std::string::npos)
      place.fail(in_quotes(value) + ": " + keyword + " takes whole names, and no patterns");
    if (contains(std::string_view("@%$~"), value[0]) || value.ends_with('/')) {
      place.fail(in_quotes(value) + ": " + keyword +
                 " takes single names; nothing stands for a group, a folder or a variable");
    }
    if (value.starts_with('-'))
      place.fail(in_quotes(value) + ": " + keyword + " takes names, and no options");
    names.push_back({value, place});
  }
}

std::vector<std::string> ConfigLine::machines() const {
  std::vector<std::string> names;
  for (const std::string& value : some_values()) {
    names.push_back(lower_case(value));
    if (value != "*" && !remote::is_machine_name(names.back()))
      place.fail(in_quotes(value) + " is not a machine's name");
  }
  return names;
}

std::vector<ConfigLine> all_lines(std::string_view text, const std::string& file) {
  std::vector<ConfigLine> lines;
  for (Place place{file, 1}; !text.empty(); ++place.line) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    ConfigLine line = parse_line(text.substr(0, end), place);
    if (!line.keyword.empty()) lines.push_back(std::move(line));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

std::string config_kind(const std::vector<ConfigLine>& lines, const std::string& file) {
  if (!lines.empty() && lines[0].keyword == "LBCONFIG" && lines[0].values.size() == 1) {
    const std::string kind = lower_case(lines[0].values[0]);
    if (kind == "send") return "SEND";
    if (kind == "receive") return "RECEIVE";
    if (kind == "tasks") return "TASKS";
  }
  const std::string rule = "must begin with LBCONFIG SEND, LBCONFIG RECEIVE or LBCONFIG TASKS";
  if (lines.empty()) Place{file, 1}.fail("the file is empty; it " + rule);
  std::vector<std::string> found = lines[0].values;
  found.insert(found.begin(), lines[0].keyword);
  lines[0].place.fail("the file " + rule + ", not " + in_quotes(join_words(found)));
}

std::vector<ConfigLine> config_lines(std::string_view text, const std::string& file,
                                     std::string_view kind) {
  std::vector<ConfigLine> lines = all_lines(text, file);
  if (config_kind(lines, file) != kind)
    lines[0].place.fail("expected LBCONFIG " + std::string(kind));
  const auto end = std::ranges::find(lines, "END", &ConfigLine::keyword);
  if (end == lines.end())
    lines.back().place.fail("END is missing; the file may have been cut short");
  end->expect_no_values();
  if (end + 1 != lines.end()) end[1].place.fail("there is text after END");
  lines.erase(lines.begin());
  return lines;
}

}  // namespace lb::daemons
