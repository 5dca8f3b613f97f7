#include "daemons/policy/late_binding.hpp"

#include <cmath>
#include <limits>

#include "daemons/policy/earliest_finish.hpp"

namespace lb::daemons {
namespace {

constexpr double kShortSeconds = 0.15;
constexpr double kNoticeableGap = 0.012;
// Of short tasks, in turnarounds: the longest is several times the usual one.
constexpr double kReserve = 6;
constexpr double kLongestReserve = 0.22;
constexpr double kDeepestPrefetch = 12;
constexpr double kEndsPerStep = 3;
// A bird in the hand: estimates are no better than this.
constexpr double kTolerance = 1.03;
// What others leave of a machine varies, and to wait for one late job costs more than it gained.
constexpr double kCautionBesideOthers = 1.3;

// How long before a task's end its successor is sent.
double lead_seconds(const Machine& machine) { return 1.5 * machine.turnaround(); }

// Beside others' tasks, the end of ours cannot be foreseen.
bool is_worth_sending_ahead(const Machine& machine) {
  return !machine.is_origin() && machine.turnaround() > kNoticeableGap && machine.others() == 0;
}

Choice all_on(const Job& job, const Machine& machine) {
  Choice choice;
  for (const Job::Task& task : job.tasks)
    choice.push_back(task.machine != nullptr ? task.machine : &machine);
  return choice;
}

}  // namespace

bool may_all_use(const Job& job, const Machine& machine) {
  for (size_t task = 0; task < job.tasks.size(); ++task) {
    if (job.tasks[task].machine == nullptr && !job.may_use(task, machine)) return false;
  }
  return true;
}

Demand joint_demand(const Job& job) {
  Demand joint{.steady = true};
  for (const Job::Task& task : job.tasks) {
    if (task.machine != nullptr) continue;
    joint.work += task.demand.work;
    joint.peak_kb += task.demand.peak_kb;
    joint.guessed |= task.demand.guessed;
    joint.steady &= task.demand.steady;
  }
  return joint;
}

bool has_slot(const Machine& machine, const Demand& demand, Instant now) {
  if (machine.awake() < machine.slots()) return true;
  if (machine.is_origin()) return false;
  const double seconds = demand.work / machine.pace(1);
  const auto slots = static_cast<double>(machine.slots());
  const auto awake = static_cast<double>(machine.awake());
  const double gap = machine.turnaround();
  if (!demand.steady || seconds > kShortSeconds || !machine.runs_only_short_tasks(kShortSeconds)) {
    return is_worth_sending_ahead(machine) && awake < 2 * slots &&
           machine.awake() - machine.ending_within(lead_seconds(machine), now) < machine.slots();
  }
  // The end of so short a task cannot be foreseen closely enough, so their number has to do.
  const double reserve = std::min(kReserve * gap, kLongestReserve);
  // Each further task under way needs a connection and a keeper of its own, so these come slowly.
  const double earned = 2 + static_cast<double>(machine.departures()) / slots / kEndsPerStep;
  const double depth =
      std::min({1 + std::ceil(reserve / seconds), std::floor(earned), kDeepestPrefetch});
  // Tasks that start together end together, and then leave the machine idle after all.
  const bool is_staggered =
      awake < 2 * slots || seconds_between(machine.last_arrival(), now) > seconds / slots / 4;
  return awake < slots * depth && is_staggered;
}

double seconds_until_slot(const Machine& machine, Instant now) {
  double soonest = std::numeric_limits<double>::infinity();
  if (!is_worth_sending_ahead(machine)) return soonest;
  for (const double left : machine.backlog(now).left) {
    const double seconds =
        left / machine.pace(static_cast<double>(machine.awake())) - lead_seconds(machine);
    if (seconds > 0) soonest = std::min(soonest, seconds + 0.001);
  }
  return soonest;
}

bool must_wait_for_memory(const Machine& machine, const Demand& demand) {
  return machine.tenants() > 0 && !machine.has_memory_for(demand.peak_kb);
}

void Timetable::Row::add(double work) {
  if (slots.size() < machine->usual_slots()) {
    slots.push_back(work);
  } else {
    std::ranges::pop_heap(slots, std::greater());
    slots.back() += work;
  }
  std::ranges::push_heap(slots, std::greater());
}

double Timetable::Row::finish(double work) const {
  const bool has_empty_slot = slots.size() < machine->usual_slots();
  const auto sharing = static_cast<double>(slots.size() + (has_empty_slot ? 1 : 0));
  const double caution = machine->others() > 0 ? kCautionBesideOthers : 1;
  return caution * ((has_empty_slot ? 0 : slots.front()) + work) / machine->pace(sharing);
}

Timetable::Timetable(const std::vector<const Machine*>& machines, double waiting_work,
                     bool origin_rests, Instant now)
    : origin_rests_(origin_rests), now_(now) {
  double work = waiting_work;
  double pace = 0;
  rows_.reserve(machines.size());
  for (const Machine* machine : machines) {
    Row& row = rows_.emplace_back(Row{machine, machine->backlog(now)});
    for (const double left : row.backlog.left) {
      row.add(left * row.backlog.weight);
      work += left * row.backlog.weight;
    }
    const auto slots = static_cast<double>(machine->usual_slots());
    pace += slots * machine->pace(slots);
    // Tasks of unknown cost are taken to be alike, and the one that is furthest to be half done.
    least_guess_ = std::max(least_guess_, 2 * row.backlog.longest_guessed);
  }
  horizon_ = work / pace;
}

const Machine* Timetable::offer(const Job& job, bool is_first) {
  Demand demand = joint_demand(job);
  if (demand.guessed) demand.work = std::max(demand.work, least_guess_);
  // Until the origin's own tasks show that the estimate is wrong.
  const bool too_short = demand.work < kTooShort && rows_[0].finish(0) < kShortSeconds &&
                         may_all_use(job, *rows_[0].machine);
  constexpr double kNever = std::numeric_limits<double>::infinity();
  std::pair<double, Row*> best{kNever, nullptr};
  std::pair<double, Row*> best_free{kNever, nullptr};
  const auto weigh = [&](Row& row) {
    const Machine& machine = *row.machine;
    const bool waits_for_memory = must_wait_for_memory(machine, demand);
    const double finish =
        row.finish(demand.work) * (waits_for_memory ? 1 : memory_penalty(machine, demand.peak_kb)) +
        carriage_seconds(job, all_on(job, machine));
    if (finish < best.first) best = {finish, &row};
    const bool rests = origin_rests_ && machine.is_origin();
    if (finish < best_free.first && !waits_for_memory && !rests && has_slot(machine, demand, now_))
      best_free = {finish, &row};
  };
  for (Row& row : std::span(rows_).first(too_short ? 1 : rows_.size())) {
    if (may_all_use(job, *row.machine)) weigh(row);
  }
  if (best.second == nullptr && is_first) weigh(rows_[0]);
  if (best.second == nullptr) return nullptr;
  // A slow machine that gets a job which is longer than it seemed would hold up the whole.
  const double in_time = demand.steady ? horizon_ : horizon_ / 3;
  if (best_free.first <= std::max(best.first * kTolerance, in_time))
    return best_free.second->machine;
  best.second->add(demand.work);
  return nullptr;
}

}  // namespace lb::daemons
