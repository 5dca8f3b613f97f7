#include "daemons/sim/origin.hpp"

#include <fmt/core.h>

namespace lb::daemons::sim {
namespace {

constexpr const char* kProgram = "job";

}  // namespace

// A real clock does not start at 0 either.
Instant instant_at(double seconds) {
  return Instant(std::chrono::hours(24)) +
         std::chrono::round<Instant::duration>(std::chrono::duration<double>(seconds));
}

Link link_between(const Scenario& scenario, size_t one, size_t other) {
  const bool is_within = scenario.machines[one].group == scenario.machines[other].group;
  const LinkSpec& link = is_within ? scenario.within_groups : scenario.between_groups;
  return {link.latency, link.bandwidth};
}

Origin::Origin(const Scenario& scenario, size_t machine, PolicyKind policy, const Loads& loads)
    : scheduler(scenario.machines[machine].name,
                [](const std::string& /*name*/) { return std::optional<Program>(); }) {
  SendConfig config{.eligible = {{kProgram}}, .placement = {"*"}, .policy = policy};
  for (size_t other = 0; other < scenario.machines.size(); ++other) {
    const MachineSpec& spec = scenario.machines[other];
    if (!spec.group.empty()) config.groups[spec.name] = spec.group;
    if (policy == PolicyKind::kHsweb && other != machine)
      links[spec.name] = link_between(scenario, machine, other);
  }
  scheduler.on_config(config, instant_at(0));
  scheduler.set_policy(published_policy(config, links), instant_at(0));
  scheduler.on_loads(loads, instant_at(0));
}

wire::Query Origin::query_for(size_t number, const TaskSpec& task) {
  const planner::Task asked{.words = {fmt::format("/{}/{}", task.command, kProgram)},
                            .input_bytes = static_cast<uint64_t>(task.bytes)};
  return {{{asked}}, std::to_string(number), "/"};
}

size_t choose_by_utilisation(PolicyKind policy, const std::vector<double>& percentages) {
  if (percentages.empty() || percentages.size() > kMostMachines)
    throw std::invalid_argument(fmt::format("--cpu takes 1 to {} percentages", kMostMachines));
  Scenario scenario;
  Loads loads;
  for (const double percentage : percentages) {
    if (!(percentage >= 0 && percentage <= 100))
      throw std::invalid_argument(fmt::format("--cpu: {:g} is not from 0 to 100", percentage));
    // Names that sort as the numbers do.
    scenario.machines.push_back({fmt::format("{:05}", scenario.machines.size())});
    loads[scenario.machines.back().name] = {.busy = percentage / 100, .idle = 1 - percentage / 100};
  }
  Origin origin(scenario, 0, policy, loads);
  const auto placed = origin.scheduler.on_query(Origin::query_for(0, {}), instant_at(0));
  return to_number<size_t>(placed.at(0).machine).value_or(0);
}

}  // namespace lb::daemons::sim
