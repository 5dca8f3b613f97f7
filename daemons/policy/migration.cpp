#include "daemons/policy/migration.hpp"

namespace lb::daemons {
namespace {

constexpr std::chrono::seconds kTimeToShow{2};
constexpr size_t kMostConsidered = 8;
// A smaller gain may be noise in the loads, and the task would go back and forth.
constexpr double kLeastGain = 1.25;
// Machines that are this near to the best are drawn by lot, so that origins do not all pick one.
constexpr double kAsGood = 0.9;

}  // namespace

const Machine* Migration::destination(const Migrant& task, const Machines& machines, Instant now,
                                      double chance) {
  while (!recent_.empty() && now - recent_.front().decided >= kTimeToShow) recent_.pop_front();
  if (!task.awake && !task.must_leave) return nullptr;

  const auto suits = [&](const Machine& machine) {
    return &machine != &task.host && task.may_use(machine);
  };
  const auto pace_on = [&](const Machine* machine) {
    return machine->pace(static_cast<double>(machine->awake()) + count(&Move::to, *machine) + 1);
  };
  const double work = task.seconds_left * task.host.pace(static_cast<double>(task.host.awake()) -
                                                         count(&Move::from, task.host));
  std::vector<const Machine*> candidates = machines.most_promising(kMostConsidered, suits);
  std::erase_if(candidates, [&](const Machine* machine) {
    const double seconds = task.move_seconds + work / pace_on(machine);
    return !suits(*machine) || (!task.must_leave && seconds * kLeastGain >= task.seconds_left);
  });
  if (candidates.empty()) return nullptr;

  const double best = pace_on(std::ranges::max(candidates, {}, pace_on));
  std::erase_if(candidates, [&](const Machine* each) { return pace_on(each) < kAsGood * best; });
  const auto lot = static_cast<size_t>(chance * static_cast<double>(candidates.size()));
  const Machine* chosen = candidates[std::min(lot, candidates.size() - 1)];
  recent_.push_back({now, task.host.name(), chosen->name()});
  return chosen;
}

double Migration::count(std::string Move::*end, const Machine& machine) const {
  return static_cast<double>(std::ranges::count(recent_, machine.name(), end));
}

}  // namespace lb::daemons
