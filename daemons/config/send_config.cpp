#include "daemons/config/send_config.hpp"

#include <set>

namespace lb::daemons {
namespace {

constexpr std::string_view kSections[] = {"UNLOAD", "ELIGIBLE", "PLACEMENT", "UPDATEPERIOD",
                                          "SILENCE"};

// A section's heading, and the lines under it.
using Section = std::span<const ConfigLine>;

// The number may stand on the heading's line or on the next.
int number_in(Section section, int least, const std::string& unit) {
  constexpr int kMost = 1'000'000;
  std::vector<std::string> words = section[0].values;
  for (const ConfigLine& line : section.subspan(1)) {
    words.push_back(line.keyword);
    words.insert(words.end(), line.values.begin(), line.values.end());
  }
  const auto number = words.size() == 1 ? to_number<int>(words[0]) : std::nullopt;
  if (!number || *number < least || *number > kMost) {
    section.back().place.fail(section[0].keyword + " needs one whole number of " + unit +
                              ", from " + std::to_string(least) + " to " + std::to_string(kMost));
  }
  return *number;
}

Section body_of(Section section, const std::string& keyword) {
  section[0].expect_no_values();
  for (const ConfigLine& line : section.subspan(1)) {
    if (line.keyword != keyword) {
      line.place.fail("expected " + keyword + " or another section after " + section[0].keyword +
                      ", not " + in_quotes(line.keyword));
    }
  }
  return section.subspan(1);
}

void read_section(Section section, SendConfig& config) {
  const std::string& heading = section[0].keyword;
  if (heading == "UNLOAD") {
    for (const ConfigLine& line : body_of(section, "TOTALLOAD")) {
      if (config.unload || line.values.size() > 1) line.place.fail("UNLOAD takes a single range");
      config.unload = total_load_ranges(line)[0];
    }
  } else if (heading == "ELIGIBLE") {
    for (const ConfigLine& line : body_of(section, "COMMAND")) line.add_names(config.eligible);
  } else if (heading == "PLACEMENT") {
    for (const ConfigLine& line : body_of(section, "MACHINE")) {
      std::ranges::copy(line.machines(), std::back_inserter(config.placement));
    }
  } else if (heading == "UPDATEPERIOD") {
    config.update_period = std::chrono::minutes(number_in(section, 1, "minutes"));
  } else if (heading == "SILENCE") {
    config.silence = std::chrono::seconds(number_in(section, 3, "seconds"));
  } else {
    section[0].place.fail("expected UNLOAD, ELIGIBLE, PLACEMENT, UPDATEPERIOD or SILENCE, not " +
                          in_quotes(heading));
  }
}

}  // namespace

SendConfig parse_send_config(std::string_view text, const std::string& file) {
  std::vector<ConfigLine> lines = config_lines(text, file, "SEND");
  lines.pop_back();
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
