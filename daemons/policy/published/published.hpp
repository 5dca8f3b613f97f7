// The policies from the literature. docs/policies.md says how each reads its paper.
#pragma once

#include <memory>

#include "daemons/config/send_config.hpp"
#include "daemons/policy/policy.hpp"

namespace lb::daemons {

// The way from the origin to a machine.
struct Link {
  double latency = 0;    // seconds, one way
  double bandwidth = 0;  // bytes a second
};
using Links = std::map<std::string, Link>;

// Null for the default policy. It goes on reading the links, of which any may be missing.
std::unique_ptr<Policy> published_policy(const SendConfig& config, const Links& links);

}  // namespace lb::daemons
