// lbc up: first every lbnet finds a port, then every machine learns the others' and starts the
// rest.
#include "base/io.hpp"
#include "base/paths.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/local_names.hpp"
#include "daemons/lbc/certificates.hpp"
#include "daemons/lbc/commands.hpp"
#include "daemons/lbc/components.hpp"
#include "daemons/lbc/default_configs.hpp"
#include "daemons/lbc/host_agent.hpp"
#include "daemons/lbc/hosts.hpp"

namespace lb::daemons {
namespace {

Member member_for(const std::string& login) {
  const std::string name = lower_case(login.substr(login.rfind('@') + 1));
  if (!flaw_in_machine_name(name).empty() || login.starts_with('-'))
    throw std::runtime_error(in_quotes(login) + " cannot be a machine's name");
  return {name, login};
}

// A pool of which nothing runs here any more, as after a reboot, does not bind the next one.
bool is_alive(const std::string& pool) {
  const auto here = remote::MachineDir::of_this_host(pool);
  return here && std::ranges::any_of(
                     kDaemons, [&](auto name) { return running_daemon(*here, name).has_value(); });
}

Roster planned_roster(const std::string& pool, const Roster& before, const UpOptions& options) {
  const bool loopback = options.local_machines > 0;
  Roster roster = before;
  if (!loopback && options.hosts.empty()) {
    if (before.members.empty()) throw std::runtime_error("name the hosts, or ask for --local N");
  } else if (before.loopback != loopback || before.members.empty() ||
             (loopback && std::ssize(before.members) > options.local_machines)) {
    if (is_alive(pool))
      throw std::runtime_error("another pool is up in " + pool + "; run 'lbc down' first");
    roster = {{}, loopback, loopback ? "" : "ssh", "/"};
  }
  if (!options.rsh.empty()) {
    roster.rsh = options.rsh;
    roster.rsh_directory = real_path(".").value_or("/");
  }
  const auto add = [&](const Member& member) {
    if (roster.find(member.name) == nullptr) roster.members.push_back(member);
  };
  for (int number = 1; number <= options.local_machines; ++number)
    add(member_for("n" + std::to_string(number)));
  const std::string home = Hosts(pool, roster).home();
  add(member_for(home));
  for (const std::string& host : options.hosts) {
    const Member member = member_for(host);
    if (member.name != "localhost" && member.name != home.substr(0, home.find('.'))) add(member);
  }
  return roster;
}

Identity authority_of(const std::string& pool) {
  const std::string certificate = path_from(pool, kAuthorityCertificate);
  const std::string key = path_from(pool, kAuthorityKey);
  if (status_of(certificate) && status_of(key))
    return {read_guarded_file(certificate), read_guarded_file(key, Guard::kSecret)};
  if (status_of(certificate) && is_alive(pool))
    throw std::runtime_error("the pool's key is not in " + pool +
                             "; run 'lbc up' where the pool was made");
  Identity authority = make_authority();
  install_file(key, authority.key);
  install_file(certificate, authority.certificate);
  return authority;
}

Hosts::Order listening_order(const std::string& pool, const Roster& roster, const Member& member,
                             const Identity& authority) {
  const Identity identity = make_machine_identity(authority, member.name);
  Hosts::Order order{member};
  wire::Section& files = order.message.add("FILE");
  files.add(kRosterFile, roster_text(roster), true);
  files.add(kAuthorityCertificate, authority.certificate, true);
  files.add(path_from(member.name, kMachineCertificate), identity.certificate, true);
  files.add(path_from(member.name, kMachineKey), identity.key, true);
  for (const std::string_view name : {kSendFile, kReceiveFile}) {
    const std::string fresh =
        name == kSendFile ? default_send_config() : default_receive_config(user_name(::geteuid()));
    // A file that others could have written must not arrive elsewhere as a sound one.
    try {
      const std::string path = path_from(pool, name);
      files.add(name, status_of(path) ? read_guarded_file(path) : fresh, false);
    } catch (const ConfigError&) {
      continue;
    }
  }
  return order;
}

// A login script may have printed things of its own.
std::optional<uint16_t> port_in(const Outcome& outcome) {
  const auto words = split_words(outcome.output, " \r\n");
  const auto label = std::find(words.rbegin(), words.rend(), "port");
  return outcome.succeeded && label != words.rend() && label != words.rbegin()
             ? to_number<uint16_t>(label[-1])
             : std::nullopt;
}

// Returns the machines that listen. Those that fail stay in the roster only if they were in it.
std::vector<std::string> open_ports(const std::string& pool, Roster& roster, Result& result) {
  const Identity authority = authority_of(pool);
  std::vector<Hosts::Order> orders;
  for (const Member& member : roster.members)
    orders.push_back(listening_order(pool, roster, member, authority));
  const std::vector<Outcome> outcomes = Hosts(pool, roster).run("listen", orders, result);
  std::vector<std::string> listening;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const std::string& name = roster.members[i].name;
    if (const auto port = port_in(outcomes[i])) {
      roster.members[i].port = *port;
      listening.push_back(name);
    } else if (outcomes[i].succeeded) {
      result.problems.push_back(name + ": the remote shell did not run lbc there");
    }
  }
  std::erase_if(roster.members, [](const Member& member) { return member.port == 0; });
  install_file(path_from(pool, kRosterFile), roster_text(roster));
  return listening;
}

}  // namespace

Result pool_up(const std::string& pool, const UpOptions& options) {
  Roster roster = planned_roster(pool, load_roster(pool).value_or(Roster()), options);
  secure_folder(pool);
  const bool was_alive = is_alive(pool);
  Result result;
  const std::vector<std::string> listening = open_ports(pool, roster, result);
  if (listening.empty()) return result;

  const Hosts hosts(pool, roster);
  std::vector<Hosts::Order> orders;
  for (const std::string& name : listening) {
    wire::Message& message = orders.emplace_back(Hosts::Order{*roster.find(name)}).message;
    message.add("FILE").add(kRosterFile, roster_text(roster), true);
    message.add("HOME", hosts.home(), remote::host_name());
    message.add("PEER", listening);
  }
  hosts.run("up", orders, result);
  // A sender may have asked for hints before a receiver had read its file again.
  Result ignored;
  if (was_alive) hosts.run("hints", orders, ignored);
  // The daemons run whatever these say, but with a bad file they allow nothing.
  result.warnings = file_problems({pool, hosts.home()}, all_components());
  result.message = std::string("The pool is up") + (result.problems.empty() ? ": " : " in part: ") +
                   join_words(listening);
  return result;
}

}  // namespace lb::daemons
