#include "daemons/config/config_files.hpp"

#include <functional>
#include <set>
#include <utility>

#include "base/paths.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

using Names = std::vector<std::string>;

// The names of one kind that exist here. The paper ignores case throughout, but here a name in the
// wrong case would quietly match nothing.
class Spellings {
 public:
  Spellings(std::string kind, std::function<bool(const std::string&)> exists,
            std::function<Names()> list)
      : kind_(std::move(kind)), exists_(std::move(exists)), list_(std::move(list)) {}

  void check(const Name& name) {
    if (!checked_.insert(name.text).second || exists_(name.text)) return;
    const std::string other = meant_by(name.text);
    if (other.empty()) return;
    name.place.fail("there is no " + kind_ + ' ' + in_quotes(name.text) + ", but there is " +
                    in_quotes(other) + "; these names are case-sensitive");
  }

 private:
  // A directory service may know names that it does not list.
  std::string meant_by(const std::string& name) {
    const std::string lower = lower_case(name);
    if (lower != name && exists_(lower)) return lower;
    if (list_) {
      for (const std::string& each : std::exchange(list_, nullptr)())
        by_lower_case_.emplace(lower_case(each), each);
    }
    const auto [first, last] = by_lower_case_.equal_range(lower);
    const auto found =
        std::find_if(first, last, [&](const auto& each) { return exists_(each.second); });
    return found != last ? found->second : "";
  }

  std::string kind_;
  std::function<bool(const std::string&)> exists_;
  std::function<Names()> list_;  // until it has been needed
  std::multimap<std::string, std::string> by_lower_case_;
  std::set<std::string> checked_;
};

// In the folder, by their paths; or for "", on the search path, by their bare names.
Names programs_in(const std::string& folder) {
  Names names;
  const std::string search_path = folder.empty() ? own_search_path() : "";
  for (const std::string_view each : split_words(search_path, ":"))
    std::ranges::move(list_directory(std::string(each)), std::back_inserter(names));
  for (const std::string& name : list_directory(folder)) names.push_back(path_from(folder, name));
  return names;
}

class NameCheck {
 public:
  void users(const std::vector<Name>& names) {
    for (const Name& name : names) users_.check(name);
  }

  void groups(const std::vector<Name>& names) {
    for (const Name& name : names) groups_.check(name);
  }

  void commands(const std::vector<Name>& names) {
    for (const Name& name : names) {
      const bool is_path = contains(name.text, '/');
      if (is_path && !name.text.starts_with('/'))
        name.place.fail(in_quotes(name.text) + ": write a command's bare name or its full path");
      if (const auto status = is_path ? status_of(name.text) : std::nullopt;
          status && S_ISDIR(status->st_mode))
        name.place.fail(in_quotes(name.text) + " is a folder; each command must be named");
      const std::string folder = is_path ? parent_path(name.text) : "";
      const auto exists = [](const std::string& each) { return own_program(each).has_value(); };
      programs_.try_emplace(folder, "command", exists, [folder] { return programs_in(folder); })
          .first->second.check(name);
    }
  }

  void shared_account(const Name& name) {
    users({name});
    const auto account = find_account(name.text);
    if (!account) name.place.fail("there is no account " + in_quotes(name.text));
    if (account->user == 0 || name.text == kNetworkAccount || name.text == kManagerAccount)
      name.place.fail("others' tasks cannot run as " + name.text + "; make an account for them");
  }

 private:
  Spellings users_{"user", [](const std::string& name) { return find_account(name).has_value(); },
                   all_users};
  Spellings groups_{"group", group_exists, all_groups};
  std::map<std::string, Spellings> programs_;  // by folder
};

void check_names(const SendConfig& config) {
  NameCheck check;
  check.commands(config.eligible);
  check.commands(config.not_commands);
  check.users(config.not_users);
}

void check_names(const ReceiveConfig& config) {
  NameCheck check;
  for (const RuleGroup& group : config.groups) {
    check.users(group.users);
    check.users(group.not_users);
    check.groups(group.local_groups);
    check.commands(group.commands);
    check.commands(group.not_commands);
    if (group.shared_account) check.shared_account(*group.shared_account);
  }
}

void check_names(const TaskConfig& config) {
  NameCheck check;
  for (const TaskConfig::Known& known : config.tasks)
    check.commands({{known.task.words[0], known.place}});
}

void add_unknown(const std::vector<Name>& names, const std::string& kind, auto exists,
                 Names& doubts) {
  for (const Name& name : names) {
    if (!exists(name.text))
      doubts.push_back(name.place.text() + ": there is no " + kind + ' ' + in_quotes(name.text) +
                       " here");
  }
}

template <class Config>
Loaded<Config> load(const std::string& path, uid_t owner, auto parse) {
  try {
    std::string text = read_guarded_file(path, Guard::kUnwritable, owner);
    Config config = parse(text, path);
    check_names(config);
    return {std::move(config), "", path, std::move(text)};
  } catch (const ConfigError& error) {
    return {{}, error.what(), path};
  }
}

}  // namespace

bool is_absent(const std::string& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) != 0 && errno == ENOENT;
}

Loaded<SendConfig> load_send_config(const std::string& path, uid_t owner) {
  return load<SendConfig>(path, owner, parse_send_config);
}

Loaded<ReceiveConfig> load_receive_config(const std::string& path, uid_t owner) {
  return load<ReceiveConfig>(path, owner, parse_receive_config);
}

Loaded<TaskConfig> load_task_config(const std::string& path, uid_t owner) {
  return load<TaskConfig>(path, owner, parse_task_config);
}

std::vector<std::string> doubts_about(const ReceiveConfig& config) {
  std::vector<std::string> doubts;
  for (const RuleGroup& group : config.groups) {
    if (!group.shared_account) add_unknown(group.not_users, "user", find_account, doubts);
    add_unknown(group.local_groups, "group", group_exists, doubts);
    add_unknown(group.commands, "command", own_program, doubts);
    add_unknown(group.not_commands, "command", own_program, doubts);
    for (const LoadRange& range : group.remote_load) {
      if (range.min <= 0) continue;
      doubts.push_back(range.place.text() + ": " + in_quotes(range.text) +
                       " admits no first task, since it counts those that are here already");
    }
  }
  return doubts;
}

std::vector<std::string> doubts_about(const SendConfig& config) {
  std::vector<std::string> doubts;
  add_unknown(config.not_users, "user", find_account, doubts);
  add_unknown(config.not_commands, "command", own_program, doubts);
  return doubts;
}

std::string config_problem(const std::string& path, uid_t owner) {
  try {
    const std::string text = read_guarded_file(path, Guard::kUnwritable, owner);
    const std::vector<ConfigLine> lines = all_lines(text, path);
    if (base_name(path) == kLbrcFile || (!lines.empty() && is_lbrc_keyword(lines[0].keyword))) {
      parse_lbrc(text, path);
      return "";
    }
    const std::string kind = config_kind(lines, path);
    if (kind == "TASKS") return load_task_config(path, owner).problem;
    return kind == "SEND" ? load_send_config(path, owner).problem
                          : load_receive_config(path, owner).problem;
  } catch (const ConfigError& error) {
    return error.what();
  }
}

}  // namespace lb::daemons
