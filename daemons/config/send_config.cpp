#include "daemons/config/send_config.hpp"

#include <arpa/inet.h>

#include <set>
#include <utility>

#include "daemons/config/spelling.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kKeywords[] = {
    "UNLOAD",  "ELIGIBLE", "PLACEMENT", "UPDATEPERIOD", "SILENCE", "LOADS",     "TOTALLOAD",
    "COMMAND", "MACHINE",  "POLICY",    "GROUP",        "NOTUSER", "NOTCOMMAND"};
constexpr auto kSections = std::span(kKeywords).first<6>();

// A section's heading, and the lines under it.
using Section = std::span<const ConfigLine>;

// A value may stand on the heading's line or on the next.
std::vector<std::string> words_in(Section section) {
  std::vector<std::string> words = section[0].values;
  for (const ConfigLine& line : section.subspan(1)) {
    words.push_back(line.keyword);
    words.insert(words.end(), line.values.begin(), line.values.end());
  }
  return words;
}

int number_in(Section section, int least, const std::string& unit) {
  constexpr int kMost = 1'000'000;
  const std::vector<std::string> words = words_in(section);
  const auto number = words.size() == 1 ? to_number<int>(words[0]) : std::nullopt;
  if (!number || *number < least || *number > kMost) {
    section.back().place.fail(section[0].keyword + " needs one whole number of " + unit +
                              ", from " + std::to_string(least) + " to " + std::to_string(kMost));
  }
  return *number;
}

Section body_of(Section section, const std::vector<std::string>& keywords) {
  section[0].expect_no_values();
  for (const ConfigLine& line : section.subspan(1)) {
    if (!contains(keywords, line.keyword)) {
      line.place.fail("expected " + join_words(keywords, ", ") + " or another section after " +
                      section[0].keyword + ", not " + in_quotes(line.keyword) +
                      suggestion(line.keyword, kKeywords));
    }
  }
  return section.subspan(1);
}

PolicyKind read_policy(const ConfigLine& line) {
  const std::string known =
      join_words(std::vector<std::string>(std::begin(kPolicyNames), std::end(kPolicyNames)), ", ");
  if (line.values.size() != 1) line.place.fail("POLICY takes one name, of " + known);
  const auto kind = choice_of<PolicyKind>(line.values[0], kPolicyNames);
  if (!kind) line.place.fail(in_quotes(line.values[0]) + " is not a policy; there are " + known);
  return *kind;
}

void read_group(ConfigLine line, SendConfig& config) {
  if (line.values.size() < 2) line.place.fail("GROUP takes a name, and then its machines");
  const std::string group = lower_case(line.values[0]);
  line.values.erase(line.values.begin());
  for (const std::string& machine : line.machines()) {
    if (machine == "*")
      line.place.fail("a GROUP takes no *; the machines that none names form a group already");
    const std::string& earlier = config.groups.try_emplace(machine, group).first->second;
    if (earlier != group)
      line.place.fail(in_quotes(machine) + " is in the group " + in_quotes(earlier) + " already");
  }
}

void read_placement(Section section, SendConfig& config) {
  bool has_policy = false;
  for (const ConfigLine& line : body_of(section, {"MACHINE", "POLICY", "GROUP"})) {
    if (line.keyword == "POLICY") {
      if (std::exchange(has_policy, true)) line.place.fail("POLICY appears twice");
      config.policy = read_policy(line);
    } else if (line.keyword == "GROUP") {
      read_group(line, config);
    } else {
      std::ranges::copy(line.machines(), std::back_inserter(config.placement));
    }
  }
}

LoadExchange read_load_exchange(Section section) {
  using Way = LoadExchange::Way;
  const Place& place = section.back().place;
  const std::vector<std::string> words = words_in(section);
  const std::string way = words.empty() ? "" : lower_case(words[0]);
  if (way == "broadcast") {
    in_addr address{};
    const auto port = words.size() == 3 ? to_number<uint16_t>(words[2]) : std::nullopt;
    if (!port || *port < 1024 || ::inet_pton(AF_INET, words[1].c_str(), &address) != 1)
      place.fail("broadcast needs an IPv4 broadcast address, and a port from 1024 to 65535");
    return {.way = Way::kBroadcast, .broadcast_address = address.s_addr, .broadcast_port = *port};
  }
  const auto scheme = choice_of<Scheme>(way, kSchemeNames);
  if (words.size() != 1 || (!scheme && way != "auto" && way != "direct"))
    place.fail("LOADS takes one of auto, direct, symmetric, asymmetric, jelasity and broadcast");
  if (scheme) return {Way::kRing, *scheme};
  return {way == "auto" ? Way::kBySize : Way::kDirect};
}

void read_section(Section section, SendConfig& config) {
  const std::string& heading = section[0].keyword;
  for (const ConfigLine& line : section) {
    if (heading != "PLACEMENT" && (line.keyword == "POLICY" || line.keyword == "GROUP"))
      line.place.fail(line.keyword + " belongs under PLACEMENT");
  }
  if (heading == "UNLOAD") {
    for (const ConfigLine& line : body_of(section, {"TOTALLOAD"})) {
      if (config.unload || line.values.size() > 1) line.place.fail("UNLOAD takes a single range");
      config.unload = total_load_ranges(line)[0];
    }
  } else if (heading == "ELIGIBLE") {
    for (const ConfigLine& line : body_of(section, {"COMMAND"})) line.add_names(config.eligible);
  } else if (heading == "PLACEMENT") {
    read_placement(section, config);
  } else if (heading == "LOADS") {
    config.loads = read_load_exchange(section);
  } else if (heading == "UPDATEPERIOD") {
    config.update_period = std::chrono::minutes(number_in(section, 1, "minutes"));
  } else if (heading == "SILENCE") {
    config.silence = std::chrono::seconds(number_in(section, 3, "seconds"));
  } else {
    section[0].place.fail(
        "expected UNLOAD, ELIGIBLE, PLACEMENT, UPDATEPERIOD, SILENCE or LOADS, not " +
        in_quotes(heading) + suggestion(heading, kKeywords));
  }
}

}  // namespace

SendConfig parse_send_config(std::string_view text, const std::string& file) {
  std::vector<ConfigLine> lines = config_lines(text, file, "SEND");
  lines.pop_back();
  for (const ConfigLine& line : lines) line.expect_no_keywords(kKeywords);
  SendConfig config;
  // These hold for everything, and so may stand in any section.
  std::erase_if(lines, [&](const ConfigLine& line) {
    if (line.keyword != "NOTUSER" && line.keyword != "NOTCOMMAND") return false;
    line.add_names(line.keyword == "NOTUSER" ? config.not_users : config.not_commands);
    return true;
  });
  std::set<std::string> seen;
  for (auto start = lines.begin(); start != lines.end();) {
    const auto end = std::find_if(start + 1, lines.end(), [](const ConfigLine& line) {
      return contains(kSections, line.keyword);
    });
    if (!seen.insert(start->keyword).second) start->place.fail(start->keyword + " appears twice");
    read_section({start, end}, config);
    start = end;
  }
  return config;
}

}  // namespace lb::daemons
