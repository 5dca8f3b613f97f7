#include "daemons/config/roster.hpp"

#include "base/paths.hpp"
#include "daemons/config/config_text.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/local_names.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

std::optional<Roster> read_roster(const std::string& path, uid_t owner) {
  if (!status_of(path) && errno == ENOENT) return std::nullopt;
  try {
    return parse_roster(read_guarded_file(path, Guard::kUnwritable, owner));
  } catch (const wire::Error& error) {
    throw ConfigError(path + ": " + error.what());
  }
}

}  // namespace

const Member* Roster::find(std::string_view name) const {
  const auto found = std::ranges::find(members, name, &Member::name);
  return found != members.end() ? &*found : nullptr;
}

bool Roster::admits(std::string_view name, uint64_t serial) const {
  const Member* member = find(name);
  return member != nullptr && serial >= member->first_serial;
}

std::vector<std::string> Roster::addresses_of(const Member& member) const {
  if (loopback) return {"127.0.0.1"};
  return member.addresses.empty() ? std::vector{member.name} : member.addresses;
}

std::string flaw_in_machine_name(const std::string& name) {
  const bool reserved = name == "local" || name == "any" || name == "auto";
  return remote::is_machine_name(name) && !reserved
             ? ""
             : in_quotes(name) + " cannot be a machine's name";
}

// It is kept as a message, which gives it escaping and a version.
std::string roster_text(const Roster& roster) {
  wire::Message message({wire::kUser, "lbc"}, {wire::kNetwork, "all"});
  wire::Section& list = message.add("POOL", roster.loopback, roster.rsh, roster.rsh_directory);
  for (const Member& member : roster.members)
    list.add(member.name, member.login, member.port, member.first_serial, member.expires);
  for (const Member& member : roster.members) {
    if (!member.addresses.empty()) message.section("ADDR").add(member.name, member.addresses);
    if (member.in_slurm) message.section("NODE").add(member.name);
  }
  if (!roster.authority.empty()) message.add("SITE", roster.authority, roster.edition);
  return wire::encode(message);
}

Roster parse_roster(std::string_view text) {
  const wire::Message message = wire::decode(text);
  const wire::Section& list = message.require("POOL");
  const wire::Section* site = message.find("SITE");
  Roster roster{{}, list.head.flag(0), list.head.word(1), list.head.word(2), message.value("SITE")};
  if (site != nullptr) roster.edition = site->head.number<uint64_t>(1);
  for (const wire::Line& line : list.lines) {
    if (const std::string flaw = flaw_in_machine_name(line.word(0)); !flaw.empty())
      throw wire::Error(flaw);
    Member& member =
        roster.members.emplace_back(Member{line.word(0), line.word(1), line.number<uint16_t>(2)});
    if (site == nullptr) continue;
    member.first_serial = line.number<uint64_t>(3);
    member.expires = line.number<int64_t>(4);
  }
  const auto member_of = [&](const wire::Line& line) -> Member& {
    const auto found = std::ranges::find(roster.members, line.word(0), &Member::name);
    if (found == roster.members.end())
      throw wire::Error(in_quotes(line.word(0)) + " is not in POOL");
    return *found;
  };
  for (const wire::Line& line : message.lines("ADDR"))
    member_of(line).addresses = line.words_from(1);
  for (const wire::Line& line : message.lines("NODE")) member_of(line).in_slurm = true;
  return roster;
}

std::string fetched_roster_file(const remote::MachineDir& dir) {
  return path_from(dir.state_file("lbnet"), kRosterFile);
}

std::optional<Roster> load_roster(const std::string& pool) {
  auto roster = read_roster(path_from(pool, kRosterFile), ::geteuid());
  const auto site =
      pool == remote::kSitePool ? remote::MachineDir::of_this_host(pool) : std::nullopt;
  if (!roster || !site || roster->authority == site->machine()) return roster;
  const auto writer = find_account(kNetworkAccount);
  auto fetched = read_roster(fetched_roster_file(*site), writer ? writer->user : 0);
  return fetched && fetched->edition > roster->edition ? fetched : roster;
}

Roster roster_or_empty(const std::string& pool) {
  try {
    return load_roster(pool).value_or(Roster());
  } catch (const ConfigError&) {
    return {};
  }
}

}  // namespace lb::daemons
