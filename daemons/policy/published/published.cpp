#include "daemons/policy/published/published.hpp"

#include "daemons/policy/published/biasing.hpp"
#include "daemons/policy/published/hsweb.hpp"
#include "daemons/policy/published/mlsrr.hpp"
#include "daemons/policy/published/nlba.hpp"
#include "daemons/policy/published/round_robin.hpp"

namespace lb::daemons {

std::unique_ptr<Policy> published_policy(const SendConfig& config, const Links& links) {
  const Groups groups(config.groups);
  switch (config.policy) {
    case PolicyKind::kRoundRobin: return std::make_unique<RoundRobin>();
    case PolicyKind::kNlba: return std::make_unique<Nlba>();
    case PolicyKind::kMlsrr: return std::make_unique<Mlsrr>(groups);
    case PolicyKind::kDba:
    case PolicyKind::kEdbaCpu:
    case PolicyKind::kEdbaPm: return std::make_unique<Biasing>(config.policy, groups);
    case PolicyKind::kHsweb: return std::make_unique<Hsweb>(groups, links);
    case PolicyKind::kDefault: break;
  }
  return nullptr;
}

}  // namespace lb::daemons
