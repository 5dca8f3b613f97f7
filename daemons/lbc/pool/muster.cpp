// First every lbnet finds a port, then every machine learns the others' and starts the rest, and
// last each makes sure that it reaches them.
#include "daemons/lbc/pool/muster.hpp"

#include <cstdlib>

#include "base/paths.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/config/local_names.hpp"
#include "daemons/lbc/agent/rule_copies.hpp"
#include "daemons/lbc/findings.hpp"
#include "daemons/lbc/pool/addresses.hpp"
#include "daemons/lbc/pool/certificates.hpp"
#include "daemons/lbc/pool/default_configs.hpp"
#include "daemons/lbc/reach/hosts.hpp"
#include "remote/files/witness.hpp"

namespace lb::daemons {
namespace {

using Names = std::vector<std::string>;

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

class Muster {
 public:
  Muster(const std::string& pool, Roster roster, Result& result)
      : pool_(pool), roster_(std::move(roster)), hosts_(pool, roster_), result_(result) {}

  Names run(uint16_t wished_port) {
    const bool was_alive = is_alive(pool_);
    open_ports(wished_port);
    wire::Message orders = roster_orders(roster_);
    orders.add("HOME", hosts_.home(), remote::host_name());
    take("up", orders);
    orders = Hosts::blank_orders();
    orders.add("PEER", going_);
    // A sender may have asked for hints before a receiver had read its file again.
    if (was_alive) orders.add("HINT");
    for (const auto& [machine, reply] : take("meet", orders)) {
      for (const wire::Line& line : reply.lines("MISS"))
        note_gap(machine, line.word(0), line.word(1));
    }
    report_gaps();
    return going_;
  }

 private:
  Hosts::Order listening_order(const Member& member, const Roster& wished,
                               const Identity& authority) const {
    const Identity identity = make_machine_identity(authority, member.name);
    Hosts::Order order{member, roster_orders(wished)};
    order.message.add("USER", user_name(::geteuid()));
    if (member.in_slurm && member.name != hosts_.home()) order.message.add("RECV");
    wire::Section& files = order.message.section("FILE");
    files.add(kAuthorityCertificate, authority.certificate);
    files.add(path_from(member.name, kMachineCertificate), identity.certificate);
    files.add(path_from(member.name, kMachineKey), identity.key);
    if (hosts_.needs_remote_shell(member)) offer_rules({pool_, member.name}, order.message);
    return order;
  }

  void open_ports(uint16_t wished_port) {
    Roster wished = roster_;
    for (Member& member : wished.members)
      member.port = wished_port != 0 ? wished_port : member.port;
    const Identity authority = authority_of(pool_);
    write_default_configs({pool_, hosts_.home()});
    std::optional<remote::Probe> probe;
    if (const char* home = std::getenv("HOME");
        !roster_.loopback && home != nullptr && *home == '/') {
      remote::Probe::remove_stale(home);
      probe.emplace(home);
    }
    std::vector<Hosts::Order> orders;
    for (const Member& member : roster_.members) {
      orders.push_back(listening_order(member, wished, authority));
      if (probe && !probe->path().empty()) orders.back().message.add("PROB", probe->path());
    }
    const Hosts::Replies replies = hosts_.run("listen", orders, result_);
    std::vector<HostAddresses> all;
    for (const auto& reply : replies) {
      all.push_back(reply ? HostAddresses{reply->require("PORT").head.word(1),
                                          reply->require("ADDR").head.words_from(0)}
                          : HostAddresses());
    }
    for (size_t i = 0; i < replies.size(); ++i) {
      if (replies[i]) enrol(roster_.members[i], *replies[i], unambiguous(all[i], all), wished_port);
    }
    remarks_.append_to(result_.warnings);
    std::erase_if(roster_.members, [](const Member& member) { return member.port == 0; });
    install_file(path_from(pool_, kRosterFile), roster_text(roster_));
  }

  void enrol(Member& member, const wire::Message& reply, Names addresses, uint16_t wished_port) {
    going_.push_back(member.name);
    member.port = reply.require("PORT").head.number<uint16_t>(0);
    // Behind NAT, a host has none of the addresses by which it is known.
    const std::string name = hosts_.remote_shell().real_host(member.login);
    if (!contains(addresses, name)) addresses.push_back(name.empty() ? member.name : name);
    if (!roster_.loopback) member.addresses = std::move(addresses);
    if (wished_port != 0 && member.port != wished_port) {
      remarks_.add(member.name, "it listens on port " + std::to_string(member.port) +
                                    ", since it was up already or the other is taken");
    }
    if (!reply.require("SEES").head.flag(0)) {
      remarks_.add(member.name,
                   "your home directory is not shared, so only commands that need "
                   "nothing in it will move there");
    }
  }

  // A machine on which the step fails goes no further.
  std::map<std::string, wire::Message> take(const std::string& step, const wire::Message& message) {
    std::vector<Hosts::Order> orders;
    for (const std::string& name : going_) orders.push_back({*roster_.find(name), message});
    std::map<std::string, wire::Message> replies;
    auto order = orders.begin();
    for (const auto& reply : hosts_.run(step, orders, result_)) {
      const std::string& name = order++->member.name;
      if (reply) replies[name] = *reply;
    }
    std::erase_if(going_, [&](const std::string& name) { return !replies.contains(name); });
    return replies;
  }

  void note_gap(const std::string& from, const std::string& to, const std::string& reason) {
    Gap& gap = gaps_[to];
    gap.senders.push_back(from);
    if (gap.reason.empty() || from == hosts_.home()) gap.reason = reason;
  }

  // The machine that cannot be reached is the one to blame. It is of use as long as home reaches
  // it.
  void report_gaps() {
    for (const auto& [name, gap] : gaps_) {
      const Member member = member_named(roster_, name);
      const bool is_useless = contains(gap.senders, hosts_.home());
      (is_useless ? result_.problems : result_.warnings)
          .push_back(name + ": its port " + std::to_string(member.port) +
                     " seems to be blocked for " + join_words(gap.senders, ", ") + " (" +
                     gap.reason + "; tried " + join_words(roster_.addresses_of(member), ", ") +
                     ')');
      if (is_useless) std::erase(going_, name);
    }
  }

  struct Gap {
    Names senders;
    std::string reason;
  };

  const std::string& pool_;
  Roster roster_;
  Hosts hosts_;
  Result& result_;
  Findings remarks_;
  Names going_;
  std::map<std::string, Gap> gaps_;
};

}  // namespace

Names muster(const std::string& pool, Roster roster, uint16_t wished_port, Result& result) {
  return Muster(pool, std::move(roster), result).run(wished_port);
}

wire::Message roster_orders(const Roster& roster) {
  wire::Message orders = Hosts::blank_orders();
  orders.add("FILE").add(kRosterFile, roster_text(roster));
  return orders;
}

bool is_alive(const std::string& pool) {
  const auto here = remote::MachineDir::of_this_host(pool);
  return here && std::ranges::any_of(
                     kDaemons, [&](auto name) { return running_daemon(*here, name).has_value(); });
}

}  // namespace lb::daemons
