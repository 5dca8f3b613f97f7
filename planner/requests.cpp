#include "planner/requests.hpp"

#include <algorithm>

namespace lb::planner {
namespace {

MachinePlan& plan_for(std::vector<MachinePlan>& plans, const std::string& machine) {
  const auto found = std::ranges::find(plans, machine, &MachinePlan::machine);
  return found != plans.end() ? *found : plans.emplace_back(MachinePlan{machine});
}

}  // namespace

bool pipes_directly(std::span<const StagePlacement> stages, size_t writer) {
  const auto away = [&](size_t stage) {
    return stage < stages.size() && stages[stage].settled && !stages[stage].machine.empty();
  };
  return away(writer) && away(writer + 1);
}

std::vector<MachinePlan> plan_requests(std::span<const StagePlacement> stages,
                                       const std::string& job) {
  using Kind = PipePlan::Kind;
  std::vector<MachinePlan> plans;
  for (size_t stage = 0; stage < stages.size(); ++stage) {
    const std::string& machine = stages[stage].machine;
    if (machine.empty()) continue;
    plan_for(plans, machine).stages.push_back(stage);
    if (!pipes_directly(stages, stage)) continue;

    const std::string& next = stages[stage + 1].machine;
    if (next == machine) {
      plan_for(plans, machine).pipes.push_back({Kind::kLocal, stage, stage + 1});
    } else {
      const std::string rendezvous = job + '.' + std::to_string(stage);
      plan_for(plans, machine).pipes.push_back({Kind::kSource, stage, 0, next, rendezvous});
      plan_for(plans, next).pipes.push_back({Kind::kSink, stage + 1, 0, machine, rendezvous});
    }
  }
  return plans;
}

}  // namespace lb::planner
