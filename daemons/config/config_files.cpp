#include "daemons/config/config_files.hpp"

#include "base/paths.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

using Names = std::vector<std::string>;

// The paper ignores case throughout; here a name in the wrong case would quietly match nothing.
// `others` gives the names that a missing one may have been meant for.
void check_case(const std::vector<Name>& names, const std::string& kind, auto exists, auto others) {
  for (const Name& name : names) {
    if (exists(name.text)) continue;
    const std::string lower = lower_case(name.text);
    for (const std::string& other : exists(lower) ? Names{lower} : others(name.text)) {
      if (lower_case(other) != lower || !exists(other)) continue;
      name.place.fail("there is no " + kind + ' ' + in_quotes(name.text) + ", but there is " +
                      in_quotes(other) + "; these names are case-sensitive");
    }
  }
}

class NameCheck {
 public:
  void users(const std::vector<Name>& names) {
    check_case(names, "user", find_account,
               [this](auto) -> auto& { return once(users_, all_users); });
  }

  void groups(const std::vector<Name>& names) {
    check_case(names, "group", group_exists,
               [this](auto) -> auto& { return once(groups_, all_groups); });
  }

  void commands(const std::vector<Name>& names) {
    for (const Name& name : names) {
      if (contains(name.text, '/') && !name.text.starts_with('/'))
        name.place.fail(in_quotes(name.text) + ": write a command's bare name or its full path");
    }
    check_case(names, "command", own_program, [this](const std::string& name) {
      return contains(name, '/') ? neighbours_of(name) : once(programs_, all_programs);
    });
  }

  void shared_account(const Name& name) {
    users({name});
    const auto account = find_account(name.text);
    if (!account) name.place.fail("there is no account " + in_quotes(name.text));
    if (account->user == 0 || name.text == kNetworkAccount || name.text == kManagerAccount)
      name.place.fail("others' tasks cannot run as " + name.text + "; make an account for them");
  }

 private:
  static const Names& once(std::optional<Names>& kept, Names (*list)()) {
    if (!kept) kept = list();
    return *kept;
  }

  static Names all_programs() {
    const std::string search_path = own_search_path();
    Names names;
    for (const std::string_view folder : split_words(search_path, ":"))
      std::ranges::move(list_directory(std::string(folder)), std::back_inserter(names));
    return names;
  }

  static Names neighbours_of(const std::string& path) {
    Names paths = list_directory(parent_path(path));
    for (std::string& each : paths) each = path_from(parent_path(path), each);
    return paths;
  }

  std::optional<Names> users_;
  std::optional<Names> groups_;
  std::optional<Names> programs_;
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

Loaded<SendConfig> load_send_config(const std::string& path, uid_t owner) {
  return load<SendConfig>(path, owner, parse_send_config);
}

Loaded<ReceiveConfig> load_receive_config(const std::string& path, uid_t owner) {
  return load<ReceiveConfig>(path, owner, parse_receive_config);
}

Loaded<TaskConfig> load_task_config(const std::string& path, uid_t owner) {
  return load<TaskConfig>(path, owner, parse_task_config);
}

std::string config_problem(const std::string& path, uid_t owner) {
  try {
    const std::string text = read_guarded_file(path, Guard::kUnwritable, owner);
    if (base_name(path) == kLbrcFile) {
      parse_lbrc(text, path);
      return "";
    }
    const std::string kind = config_kind(text, path);
    if (kind == "TASKS") return load_task_config(path, owner).problem;
    return kind == "SEND" ? load_send_config(path, owner).problem
                          : load_receive_config(path, owner).problem;
  } catch (const ConfigError& error) {
    return error.what();
  }
}

}  // namespace lb::daemons
