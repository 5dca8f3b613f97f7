// The list of a pool's machines, which `lbc up` or `lbc site` writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

constexpr std::string_view kRosterFile = "lb.pool";
constexpr std::string_view kAuthorityCertificate = "lb.ca.pem";
constexpr std::string_view kAuthorityKey = "lb.ca.key";
constexpr std::string_view kMachineCertificate = "certificate.pem";
constexpr std::string_view kMachineKey = "key.pem";
// Where lbnet notes the port that it got.
constexpr std::string_view kPortFile = "port";

struct Member {
  std::string name;
  std::string login;  // what the remote shell is given, such as user@host
  uint16_t port = 0;
  // At a site. Certificates with a lower serial are from before the machine was last revoked.
  uint64_t first_serial = 0;
  int64_t expires = 0;                 // of its newest certificate, in seconds since 1970
  std::vector<std::string> addresses;  // to be tried in this order; without any, the name is
  bool in_slurm = false;  // it is a node of the pool's Slurm job, and `login` is the node's name

  bool operator==(const Member&) const = default;
};

struct Roster {
  std::vector<Member> members;
  bool loopback = false;  // all on this host, each counted as one CPU
  std::string rsh;
  std::string rsh_directory;
  // At a site: the machine that has the CA's key, from which the others fetch the roster.
  std::string authority;
  uint64_t edition = 0;  // goes up with each change, and numbers the certificates

  const Member* find(std::string_view name) const;
  bool admits(std::string_view name, uint64_t serial) const;
  std::vector<std::string> addresses_of(const Member& member) const;
  bool operator==(const Roster&) const = default;
};

// Why the name will not do for a machine, or "".
std::string flaw_in_machine_name(const std::string& name);

std::string roster_text(const Roster& roster);
// Throws wire::Error.
Roster parse_roster(std::string_view text);
// Where a site's lbnet keeps the roster that it has fetched.
std::string fetched_roster_file(const remote::MachineDir& dir);
// No value if the pool has none. Throws ConfigError.
std::optional<Roster> load_roster(const std::string& pool);
// For daemons, which carry on without one.
Roster roster_or_empty(const std::string& pool);

}  // namespace lb::daemons
