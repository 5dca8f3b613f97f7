// The list of a pool's machines, which `lbc up` writes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lb::daemons {

constexpr std::string_view kRosterFile = "lb.pool";
constexpr std::string_view kAuthorityCertificate = "lb.ca.pem";
constexpr std::string_view kMachineCertificate = "certificate.pem";
constexpr std::string_view kMachineKey = "key.pem";
// Where lbnet notes the port that it got.
constexpr std::string_view kPortFile = "port";

struct Member {
  std::string name;
  std::string login;  // what the remote shell is given, such as user@host
  uint16_t port = 0;

  bool operator==(const Member&) const = default;
};

struct Roster {
  std::vector<Member> members;
  bool loopback = false;  // all on this host, each counted as one CPU
  std::string rsh;
  std::string rsh_directory;

  const Member* find(std::string_view name) const;
  std::string address_of(const Member& member) const {
    return loopback ? "127.0.0.1" : member.name;
  }
  bool operator==(const Roster&) const = default;
};

std::string roster_text(const Roster& roster);
// No value if the pool has none. Throws ConfigError.
std::optional<Roster> load_roster(const std::string& pool);
// For daemons, which carry on without one.
Roster roster_or_empty(const std::string& pool);

}  // namespace lb::daemons
