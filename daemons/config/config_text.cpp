#include "daemons/config/config_text.hpp"

#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";

ConfigLine parse_line(std::string text, const Place& place) {
  if (contains(text, '\0')) place.fail("this is not plain text; save the file as UTF-8");
  text.erase(std::min(text.find('#'), text.size()));
  for (size_t at = 0; (at = text.find(kNoBreakSpace, at)) != std::string::npos;) {
    text.replace(at, kNoBreakSpace.size(), "  ");
  }
  ConfigLine line{place};
  for (const std::string_view word : split_words(text, " \t\f\v")) {
    // Read as part of a name, these would quietly empty a NOTUSER or NOTCOMMAND line.
    if (word.find_first_of(",;\"'") != std::string_view::npos) {
      place.fail(in_quotes(word) + ": separate words with blanks, and use no quotes");
    }
    if (!line.keyword.empty()) {
      line.values.emplace_back(word);
    } else {
      for (const unsigned char c : word) line.keyword += static_cast<char>(std::toupper(c));
    }
  }
  return line;
}

std::string kind_of(const std::vector<ConfigLine>& lines, const std::string& file) {
  if (!lines.empty() && lines[0].keyword == "LBCONFIG" && lines[0].values.size() == 1) {
    const std::string kind = lower_case(lines[0].values[0]);
    if (kind == "send") return "SEND";
    if (kind == "receive") return "RECEIVE";
    if (kind == "tasks") return "TASKS";
  }
  (lines.empty() ? Place{file, 1} : lines[0].place)
      .fail("the file must begin with LBCONFIG SEND or LBCONFIG RECEIVE, or LBCONFIG TASKS");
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

void ConfigLine::add_names(std::vector<Name>& names) const {
  for (const std::string& value : some_values()) names.push_back({value, place});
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
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<ConfigLine> lines;
  for (Place place{file, 1}; !text.empty(); ++place.line) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    ConfigLine line = parse_line(std::string(text.substr(0, end)), place);
    if (!line.keyword.empty()) lines.push_back(std::move(line));
    text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

std::string config_kind(std::string_view text, const std::string& file) {
  return kind_of(all_lines(text, file), file);
}

std::vector<ConfigLine> config_lines(std::string_view text, const std::string& file,
                                     std::string_view kind) {
  const std::vector<ConfigLine> lines = all_lines(text, file);
  if (kind_of(lines, file) != kind) lines[0].place.fail("expected LBCONFIG " + std::string(kind));
  const auto end = std::ranges::find(lines, "END", &ConfigLine::keyword);
  if (end == lines.end())
    lines.back().place.fail("END is missing; the file may have been cut short");
  end->expect_no_values();
  if (end + 1 != lines.end()) end[1].place.fail("there is text after END");
  return {lines.begin() + 1, lines.end()};
}

}  // namespace lb::daemons
