#include "daemons/sim/simulation.hpp"

#include <fmt/core.h>

#include <ranges>
#include <unordered_map>

#include "daemons/sim/agenda.hpp"
#include "daemons/sim/host.hpp"
#include "daemons/sim/origin.hpp"

namespace lb::daemons::sim {
namespace {

constexpr double kReportSeconds = 1;
// Of one machine. The scheduler looks at only a sample of them, too.
constexpr size_t kMostTasksReported = 256;
constexpr double kTickSeconds = std::chrono::duration<double>(Scheduler::kTick).count();
// To start a task on another machine, beside the network's delay.
constexpr double kDispatchSeconds = 0.001;

uint64_t microseconds(double seconds) { return static_cast<uint64_t>(seconds * 1e6); }

class Simulation {
 public:
  Simulation(const Scenario& scenario, PolicyKind policy, uint64_t seed)
      : scenario_(scenario),
        policy_(policy),
        random_(seed),
        hosts_(scenario.machines.begin(), scenario.machines.end()),
        next_ends_(hosts_.size()),
        fates_(scenario.tasks.size()),
        runs_(scenario.tasks.size()) {
    for (size_t i = 0; i < hosts_.size(); ++i) numbers_[hosts_[i].spec().name] = i;
  }

  Outcome run() {
    for (const OwnerSpec& owner : scenario_.owners) {
      agenda_.at(owner.start, [&] { change_owner(owner.machine, owner.processes); });
      if (owner.end != kNever)
        agenda_.at(owner.end, [&] { change_owner(owner.machine, -owner.processes); });
    }
    agenda_.at(0, [this] { start_origins(); });
    for (size_t task = 0; task < fates_.size(); ++task)
      agenda_.at(scenario_.tasks[task].arrival, [this, task] { arrive(task); });
    while (finished_ < fates_.size() && agenda_.run_next(scenario_.until)) continue;
    return outcome_of(scenario_, policy_, fates_);
  }

 private:
  // A task's stay on one machine.
  struct Run {
    double began = 0;
    double work = 0;  // that was left then
    Agenda::Key checkpoint;
  };

  double now() const { return agenda_.now(); }
  Instant instant() const { return instant_at(now()); }
  static Ticket ticket_of(size_t task) { return {std::to_string(task), 0}; }
  Scheduler& scheduler_of(size_t task) {
    return origins_.at(scenario_.tasks[task].origin).scheduler;
  }

  void start_origins() {
    Loads loads;
    for (Host& host : hosts_) loads[host.spec().name] = host.report(0);
    for (const TaskSpec& task : scenario_.tasks)
      origins_.try_emplace(task.origin, scenario_, task.origin, policy_, loads);
  }

  void change_owner(size_t machine, double processes) {
    hosts_[machine].add_owner_processes(processes, now());
    on_change(machine);
  }

  void arrive(size_t task) {
    const TaskSpec& spec = scenario_.tasks[task];
    Scheduler& scheduler = scheduler_of(task);
    runs_[task].work = spec.cpu;
    const auto placed = spec.waits
                            ? scheduler.on_wait(Origin::query_for(task, spec), "sim", instant())
                            : scheduler.on_query(Origin::query_for(task, spec), instant());
    if (placed) dispatch(task, placed->at(0).machine, 0);
    admit(scheduler);
    stir();
  }

  void admit(Scheduler& scheduler) {
    for (const Grant& grant : scheduler.admit(instant()))
      dispatch(std::stoul(grant.job), grant.placements.at(0).machine, 0);
  }

  void dispatch(size_t task, const std::string& name, double delay) {
    const TaskSpec& spec = scenario_.tasks[task];
    const size_t machine = fates_[task].machine = name.empty() ? spec.origin : numbers_.at(name);
    planner::Task placed = Origin::query_for(task, spec).graph.tasks[0];
    placed.machine = hosts_[machine].spec().name;
    scheduler_of(task).on_start(ticket_of(task), placed, instant());
    if (machine != spec.origin) {
      const Link link = link_between(scenario_, spec.origin, machine);
      delay += kDispatchSeconds + link.latency + spec.bytes / link.bandwidth;
    }
    agenda_.after(delay, [this, task, machine] {
      fates_[task].started = std::min(fates_[task].started, now());
      runs_[task].began = now();
      hosts_[machine].start(task, runs_[task].work, now());
      on_change(machine);
      plan_checkpoint(task);
    });
  }

  void plan_checkpoint(size_t task) {
    const Spread& gap = scenario_.tasks[task].checkpoints;
    if (gap.low > 0)
      runs_[task].checkpoint = agenda_.after(gap.draw(random_), [this, task] { checkpoint(task); });
  }

  // Like lbsm, it does not know how long the task will go on, and guesses as long again.
  void checkpoint(size_t task) {
    if (++checkpoints_ > kMostTasks)
      throw std::runtime_error(fmt::format("a run has at most {} checkpoints", kMostTasks));
    const TaskSpec& spec = scenario_.tasks[task];
    Fate& fate = fates_[task];
    Origin& origin = origins_.at(spec.origin);
    const Machines& machines = origin.scheduler.machines();
    const Migrant migrant{.host = *machines.find(hosts_[fate.machine].spec().name),
                          .seconds_left = now() - fate.started,
                          .move_seconds = spec.move_seconds,
                          .may_use = [](const Machine& /*machine*/) { return true; }};
    const Machine* destination =
        origin.migration.destination(migrant, machines, instant(), Spread{0, 1}.draw(random_));
    if (destination == nullptr) return plan_checkpoint(task);
    ++fate.moves;
    runs_[task].work = hosts_[fate.machine].stop(task, now());
    on_change(fate.machine);
    dispatch(task, destination->name(), spec.move_seconds);
  }

  void on_change(size_t machine) {
    agenda_.cancel(next_ends_[machine]);
    if (const auto next = hosts_[machine].next_end())
      next_ends_[machine] = agenda_.at(next->first, [this, task = next->second] { end(task); });
    stirring_.insert(machine);
    stir();
  }

  void end(size_t task) {
    const size_t machine = fates_[task].machine;
    const size_t origin = scenario_.tasks[task].origin;
    hosts_[machine].stop(task, now());
    agenda_.cancel(runs_[task].checkpoint);
    on_change(machine);
    const wire::Usage usage{microseconds(runs_[task].work / hosts_[machine].spec().speed),
                            microseconds(now() - runs_[task].began)};
    const double delay = machine == origin ? 0 : link_between(scenario_, machine, origin).latency;
    agenda_.after(delay, [this, task, usage] {
      fates_[task].ended = now();
      ++finished_;
      scheduler_of(task).on_end(ticket_of(task), instant(), {usage});
      admit(scheduler_of(task));
    });
  }

  // The daemons' timers. In a long quiet they fire ever more seldom, or hours would take hours.
  double pause(double usual) const { return std::max(usual, (now() - stirred_at_) / 8); }

  void stir() {
    stirred_at_ = now();
    if (next_report_.first <= now() - kReportSeconds || next_report_.first > now() + kReportSeconds)
      plan(next_report_, std::floor(now()) + kReportSeconds - now(), &Simulation::report);
    if (!is_ticking_ || next_tick_.first > now() + kTickSeconds)
      plan(next_tick_, kTickSeconds, &Simulation::tick);
    is_ticking_ = true;
  }

  void plan(Agenda::Key& key, double delay, void (Simulation::*event)()) {
    agenda_.cancel(key);
    key = agenda_.after(delay, [this, event] { (this->*event)(); });
  }

  void tick() {
    is_ticking_ = false;
    for (auto& [machine, origin] : origins_) {
      origin.scheduler.on_tick(instant());
      admit(origin.scheduler);
      is_ticking_ |= origin.scheduler.waiting() > 0;
    }
    if (is_ticking_) plan(next_tick_, pause(kTickSeconds), &Simulation::tick);
  }

  void report() {
    std::erase_if(stirring_, [this](size_t machine) {
      Host& host = hosts_[machine];
      for (const auto& [task, ending] : host.tasks() | std::views::take(kMostTasksReported)) {
        const double done = runs_[task].work - host.work_left(task, now());
        const Activity activity{.awake = true, .cpu_us = microseconds(done / host.spec().speed)};
        scheduler_of(task).on_activity(ticket_of(task), activity, instant());
      }
      const Load load = host.report(now());
      for (auto& [number, origin] : origins_)
        origin.scheduler.on_load(host.spec().name, load, instant());
      return load.busy == 0 && host.is_idle();
    });
    next_report_ = {-kNever, 0};
    if (!stirring_.empty()) plan(next_report_, pause(kReportSeconds), &Simulation::report);
  }

  const Scenario& scenario_;
  PolicyKind policy_;
  std::mt19937_64 random_;
  Agenda agenda_;
  std::vector<Host> hosts_;
  std::vector<Agenda::Key> next_ends_;
  std::unordered_map<std::string, size_t> numbers_;
  std::map<size_t, Origin> origins_;
  std::vector<Fate> fates_;
  std::vector<Run> runs_;
  size_t finished_ = 0;
  size_t checkpoints_ = 0;
  std::set<size_t> stirring_;  // the machines that have something to report
  double stirred_at_ = 0;
  Agenda::Key next_report_{-kNever, 0};
  Agenda::Key next_tick_;
  bool is_ticking_ = false;
};

}  // namespace

std::string flaw_in(const Scenario& scenario, PolicyKind policy) {
  constexpr size_t kMostViews = 1'000'000;
  constexpr size_t kMostLooks = 100'000'000;
  if (scenario.machines.empty()) return "there is no MACHINE";
  if (scenario.tasks.empty()) return "there are no TASKS";
  std::set<size_t> origins;
  for (const TaskSpec& task : scenario.tasks) origins.insert(task.origin);
  if (origins.size() * scenario.machines.size() > kMostViews)
    return fmt::format("origins times machines must not exceed {}", kMostViews);
  if (policy != PolicyKind::kDefault &&
      scenario.tasks.size() * scenario.machines.size() > kMostLooks) {
    return fmt::format(
        "{} looks at every machine for every task, and their product must not exceed {}",
        name_of(policy), kMostLooks);
  }
  return "";
}

Outcome simulate(const Scenario& scenario, PolicyKind policy, uint64_t seed) {
  return Simulation(scenario, policy, seed).run();
}

}  // namespace lb::daemons::sim
