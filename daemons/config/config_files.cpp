#include "daemons/config/config_files.hpp"

#include "daemons/config/local_names.hpp"

namespace lb::daemons {
namespace {

// The paper ignores case throughout; here a name in the wrong case would quietly match nothing.
void check_case(const std::vector<Name>& names, const std::string& kind, auto exists) {
  for (const Name& name : names) {
    const std::string lower = lower_case(name.text);
    if (lower != name.text && !exists(name.text) && exists(lower)) {
      name.place.fail("there is no " + kind + ' ' + in_quotes(name.text) + ", but there is " +
                      in_quotes(lower) + "; these names are case-sensitive");
    }
  }
}

void check_commands(const std::vector<Name>& commands) {
  for (const Name& command : commands) {
    if (contains(command.text, '/') && !command.text.starts_with('/')) {
      command.place.fail(in_quotes(command.text) +
                         ": write a command's bare name or its full path");
    }
  }
  check_case(commands, "command", own_program);
}

}  // namespace

Loaded<SendConfig> load_send_config(const std::string& path) {
  try {
    SendConfig config = parse_send_config(read_config_file(path), path);
    check_commands(config.eligible);
    return {std::move(config)};
  } catch (const ConfigError& error) {
    return {{}, error.what()};
  }
}

Loaded<ReceiveConfig> load_receive_config(const std::string& path) {
  try {
    ReceiveConfig config = parse_receive_config(read_config_file(path), path);
    for (const RuleGroup& group : config.groups) {
      check_case(group.users, "user", groups_of);
      check_case(group.not_users, "user", groups_of);
      check_case(group.local_groups, "group", group_exists);
      check_commands(group.commands);
      check_commands(group.not_commands);
    }
    return {std::move(config)};
  } catch (const ConfigError& error) {
    return {{}, error.what()};
  }
}

std::string config_problem(const std::string& path) {
  try {
    const bool sends = config_kind(read_config_file(path), path) == "SEND";
    return sends ? load_send_config(path).problem : load_receive_config(path).problem;
  } catch (const ConfigError& error) {
    return error.what();
  }
}

}  // namespace lb::daemons
