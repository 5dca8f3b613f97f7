#include "daemons/config/roster.hpp"

#include "base/paths.hpp"
#include "daemons/config/config_text.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {

const Member* Roster::find(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found != members.end() ? &*found : nullptr;
}

// It is kept as a message, which gives it escaping and a version.
std::string roster_text(const Roster& roster) {
  wire::Message message({wire::kUser, "lbc"}, {wire::kNetwork, "all"});
  wire::Section& list = message.add("POOL", roster.loopback, roster.rsh, roster.rsh_directory);
  for (const Member& member : roster.members) list.add(member.name, member.login, member.port);
  return wire::encode(message);
}

std::optional<Roster> load_roster(const std::string& pool) {
  const std::string path = path_from(pool, kRosterFile);
  if (!status_of(path) && errno == ENOENT) return std::nullopt;
  try {
    const wire::Message message = wire::decode(read_config_file(path));
    const wire::Section& list = message.require("POOL");
    Roster roster{{}, list.head.flag(0), list.head.word(1), list.head.word(2)};
    for (const wire::Line& line : list.lines) {
      if (!remote::is_machine_name(line.word(0)))
        throw wire::Error(in_quotes(line.word(0)) + " is not a machine's name");
      roster.members.push_back({line.word(0), line.word(1), line.number<uint16_t>(2)});
    }
    return roster;
  } catch (const wire::Error& error) {
    throw ConfigError(path + ": " + error.what());
  }
}

Roster roster_or_empty(const std::string& pool) {
  try {
    return load_roster(pool).value_or(Roster());
  } catch (const ConfigError&) {
    return {};
  }
}

}  // namespace lb::daemons
