#pragma once

#include <chrono>

#include "daemons/config/load.hpp"
#include "daemons/config/scheme.hpp"

namespace lb::daemons {

constexpr std::string_view kSendFile = "lb.config.send";

// The enumerator whose name the word is, in either case.
template <class Enum>
std::optional<Enum> choice_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lower_case(word));
  return found != names.end() ? std::optional(Enum(found - names.begin())) : std::nullopt;
}

enum class PolicyKind { kDefault, kRoundRobin, kNlba, kDba, kMlsrr, kEdbaCpu, kEdbaPm, kHsweb };
constexpr std::string_view kPolicyNames[] = {"default", "round-robin", "nlba",    "dba",
                                             "mlsrr",   "edba-cpu",    "edba-pm", "hsweb"};
inline std::string_view name_of(PolicyKind kind) { return kPolicyNames[static_cast<int>(kind)]; }

// How the machines learn each other's loads.
struct LoadExchange {
  enum class Way { kBySize, kDirect, kRing, kBroadcast };

  Way way = Way::kBySize;
  Scheme scheme = Scheme::kSymmetric;
  uint32_t broadcast_address = 0;  // IPv4, in network order
  uint16_t broadcast_port = 0;

  bool operator==(const LoadExchange&) const = default;
};

// As it is made, it lets nothing leave.
struct SendConfig {
  std::optional<LoadRange> unload;  // always, if there is none
  std::vector<Name> eligible;
  std::vector<std::string> placement;
  std::chrono::minutes update_period{1};
  std::chrono::seconds silence{30};
  std::vector<Name> not_users;
  std::vector<Name> not_commands;
  PolicyKind policy = PolicyKind::kDefault;
  std::map<std::string, std::string> groups;  // by machine; those without one form a group too
  LoadExchange loads;

  bool allows(const std::string& machine) const {
    return contains(placement, machine) || contains(placement, "*");
  }
};

// Throws ConfigError.
SendConfig parse_send_config(std::string_view text, const std::string& file);

}  // namespace lb::daemons
