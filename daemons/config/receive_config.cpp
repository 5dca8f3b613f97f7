#include "daemons/config/receive_config.hpp"

#include <set>

#include "daemons/config/spelling.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kKeywords[] = {"NONE",         "ALLUSERS", "ALLTIMES",   "LOCALACCT",
                                          "ALLCOMMANDS",  "MACHINE",  "USER",       "NOTUSER",
                                          "LOCALGROUP",   "COMMAND",  "NOTCOMMAND", "ACCOUNT",
                                          "GUESTACCOUNT", "TIME",     "TOTALLOAD",  "REMOTELOAD"};
constexpr auto kLoneKeywords = std::span(kKeywords).first<5>();

TimeRange parse_times(std::string_view text, const Place& place) {
  const size_t dash = text.find('-');
  const auto start = to_minute(text.substr(0, dash));
  const auto end = dash != std::string_view::npos ? to_minute(text.substr(dash + 1)) : std::nullopt;
  if (!start || !end)
    place.fail(in_quotes(text) + " is not of the form hhmm-hhmm, from 0000 to 2359");
  return {*start, *end};
}

void read_rule(const ConfigLine& line, RuleGroup& group) {
  const std::string& keyword = line.keyword;
  if (contains(kLoneKeywords, keyword)) {
    line.expect_no_values();
  } else if (keyword == "USER") {
    line.add_names(group.users);
  } else if (keyword == "NOTUSER") {
    line.add_names(group.not_users);
  } else if (keyword == "LOCALGROUP") {
    line.add_names(group.local_groups);
  } else if (keyword == "COMMAND") {
    line.add_names(group.commands);
  } else if (keyword == "NOTCOMMAND") {
    line.add_names(group.not_commands);
  } else if (keyword == "ACCOUNT" || keyword == "GUESTACCOUNT") {
    if (group.shared_account || line.some_values().size() > 1)
      line.place.fail("a group has one ACCOUNT or GUESTACCOUNT, with one name");
    group.shared_account = {line.values[0], line.place};
  } else if (keyword == "TIME") {
    for (const std::string& value : line.some_values())
      group.times.push_back(parse_times(value, line.place));
  } else if (keyword == "TOTALLOAD") {
    std::ranges::copy(total_load_ranges(line), std::back_inserter(group.total_load));
  } else if (keyword == "REMOTELOAD") {
    std::ranges::copy(remote_load_ranges(line), std::back_inserter(group.remote_load));
  } else {
    line.place.fail(in_quotes(keyword) + " is not a rule" + suggestion(keyword, kKeywords));
  }
  group.places.try_emplace(keyword, line.place);
  group.lines.push_back(line);
}

void check_choice(const RuleGroup& group, const std::string& some, const std::string& all,
                  bool may_combine) {
  if (!group.has(some) && !group.has(all)) {
    group.places.at("MACHINE").fail("this group needs either " + some + " or " + all);
  }
  if (group.has(some) && group.has(all) && !may_combine)
    group.places.at(all).fail(all + " contradicts " + some);
}

void check_complete(const RuleGroup& group) {
  if (group.has("NONE")) return;
  // ALLUSERS leaves root out, so "USER root" adds to it.
  const bool only_root =
      std::ranges::all_of(group.users, [](const Name& user) { return user.text == "root"; });
  check_choice(group, "USER", "ALLUSERS", only_root);
  check_choice(group, "TIME", "ALLTIMES", false);
  check_choice(group, "COMMAND", "ALLCOMMANDS", false);
}

}  // namespace

// A hurried hand may have dropped the hour's leading zero.
std::optional<int> to_minute(std::string_view hhmm) {
  const auto number =
      hhmm.size() == 3 || hhmm.size() == 4 ? to_number<unsigned>(hhmm) : std::nullopt;
  if (!number || *number / 100 > 23 || *number % 100 > 59) return std::nullopt;
  return *number / 100 * 60 + *number % 100;
}

const RuleGroup* ReceiveConfig::group_for(const std::string& machine) const {
  for (const std::string_view name : {std::string_view(machine), std::string_view("*")}) {
    for (const RuleGroup& group : groups) {
      if (contains(group.machines, name)) return &group;
    }
  }
  return nullptr;
}

ReceiveConfig parse_receive_config(std::string_view text, const std::string& file) {
  ReceiveConfig config;
  std::set<std::string> machines;
  for (const ConfigLine& line : config_lines(text, file, "RECEIVE")) {
    line.expect_no_keywords(kKeywords);
    if (line.keyword == "END") {
      config.end = line.place;
    } else if (line.keyword == "MACHINE") {
      config.groups.push_back({line.machines(), {{"MACHINE", line.place}}});
      const std::vector<std::string>& named = config.groups.back().machines;
      for (const std::string& machine : std::set(named.begin(), named.end())) {
        if (!machines.insert(machine).second)
          line.place.fail("the machine " + in_quotes(machine) + " is named twice");
      }
    } else if (config.groups.empty()) {
      line.place.fail("expected MACHINE, not " + in_quotes(line.keyword));
    } else {
      read_rule(line, config.groups.back());
    }
  }
  std::ranges::for_each(config.groups, check_complete);
  return config;
}

}  // namespace lb::daemons
