#include "daemons/sim/outcome.hpp"

#include <numeric>

namespace lb::daemons::sim {
namespace {

double mean(const std::vector<double>& values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return values.empty() ? 0 : sum / static_cast<double>(values.size());
}

Series progress_of(PolicyKind policy, const std::vector<double>& ends) {
  constexpr size_t kMostPoints = 200;
  Series series{std::string(name_of(policy)), {{0, 0}}};
  const size_t points = std::min(ends.size(), kMostPoints);
  for (size_t point = 1; point <= points; ++point) {
    const size_t count = point * ends.size() / points;
    series.points.emplace_back(ends[count - 1], static_cast<double>(count));
  }
  return series;
}

}  // namespace

Outcome outcome_of(const Scenario& scenario, PolicyKind policy, const std::vector<Fate>& fates) {
  Outcome outcome{.policy = policy,
                  .tasks_by_machine = std::vector<size_t>(scenario.machines.size())};
  std::vector<double> waits;
  std::vector<double> responses;
  std::vector<double> ends;
  for (size_t i = 0; i < fates.size(); ++i) {
    const Fate& fate = fates[i];
    outcome.moves += fate.moves;
    if (fate.started != kNever) waits.push_back(fate.started - scenario.tasks[i].arrival);
    if (fate.ended == kNever) continue;
    responses.push_back(fate.ended - scenario.tasks[i].arrival);
    ends.push_back(fate.ended);
    ++outcome.tasks_by_machine[fate.machine];
  }
  std::ranges::sort(ends);
  std::ranges::sort(responses);
  const double first = std::ranges::min(scenario.tasks, {}, &TaskSpec::arrival).arrival;
  outcome.finished = ends.size();
  outcome.makespan =
      std::max((ends.size() < fates.size() ? scenario.until : ends.back()) - first, 0.0);
  if (outcome.makespan > 1e-9)
    outcome.throughput = static_cast<double>(ends.size()) / outcome.makespan;
  outcome.mean_wait = mean(waits);
  outcome.mean_response = mean(responses);
  if (!responses.empty()) outcome.p95_response = responses[(responses.size() * 95 - 1) / 100];
  outcome.progress = progress_of(policy, ends);
  return outcome;
}

double ideal_seconds(const Scenario& scenario) {
  double work = 0;
  double capacity = 0;
  for (const TaskSpec& task : scenario.tasks) work += task.cpu;
  for (const MachineSpec& machine : scenario.machines) capacity += machine.cpus * machine.speed;
  return work / capacity;
}

}  // namespace lb::daemons::sim
