#include "daemons/policy/machine.hpp"

#include <cmath>
#include <utility>

namespace lb::daemons {
namespace {

// A report this old may still show tasks of ours that have ended.
constexpr std::chrono::milliseconds kAgeOfReport{1100};
// Others' load below this part of a task's is noise.
constexpr double kNoise = 0.3;
constexpr double kSaturated = 0.85;
// So is a difference in speed below this.
constexpr double kSameSpeed = 0.15;
// The seconds after which what our tasks got says little of what they will get.
constexpr double kMemorySeconds = 0.7;

double unclaimed(const Tenant& tenant) {
  return std::max(tenant.demand.peak_kb - tenant.memory_kb, 0.0);
}

}  // namespace

// Reports show how many CPUs are busy, and so say nothing more once all are. From there on, how
// slowly our own tasks advance tells how many they share with.
double Machine::others() const {
  const double cpus = load_.ncpus;
  double others = foreign_cpus_ / std::min(cpus, 1.0);
  const bool has_own_cpus = load_.speed > 0;  // those of a loopback pool have not
  if (has_own_cpus && load_.busy >= kSaturated * cpus && cpu_due_ > 0.05 * std::min(cpus, 1.0)) {
    const double ours = std::max<double>(static_cast<double>(recent_awake_), 1);
    const double slowdown = std::min(cpu_due_ / std::max(cpu_got_, 1e-9), 20.0);
    if (slowdown > 1 + kNoise) others = std::max(others, std::max(ours, cpus) * slowdown - ours);
  }
  return others > kNoise ? others : 0;
}

double Machine::pace(double tasks) const {
  return speed_ * std::min(1.0, load_.ncpus / (std::max(tasks, 1.0) + others()));
}

// Never none: nothing says that others' tasks will ever end.
size_t Machine::usual_slots() const {
  return static_cast<size_t>(std::clamp(std::ceil(load_.ncpus - others() - kNoise), 1.0, 1e6));
}

bool Machine::has_memory_for(double peak_kb) const {
  return peak_kb == 0 || load_.freemem == 0 || peak_kb + unclaimed_kb_ <= load_.freemem;
}

bool Machine::runs_only_short_tasks(double seconds) const {
  const double most = seconds * pace(1);
  return std::ranges::all_of(awake_, [&](const Tenant& tenant) {
    return std::max(tenant.demand.work, work_done(tenant, advanced_) / 2) <= most;
  });
}

size_t Machine::ending_within(double seconds, Instant now) const {
  const double work = seconds * pace(static_cast<double>(awake()));
  return std::ranges::count_if(awake_, [&](const Tenant& tenant) {
    return tenant.demand.steady && std::abs(tenant.demand.work - work_done(tenant, now)) < work;
  });
}

double Machine::work_done(const Tenant& tenant, Instant now) const {
  const double clock =
      clock_ + pace(static_cast<double>(awake())) * seconds_between(advanced_, now);
  return tenant.work_done + clock - tenant.clock;
}

Backlog Machine::backlog(Instant now) const {
  const size_t sample = std::min(awake(), 64 + 2 * usual_slots());
  Backlog backlog;
  backlog.left.reserve(sample);
  for (auto tenant = awake_.begin(); backlog.left.size() < sample; ++tenant) {
    const double done = work_done(*tenant, now);
    const Demand& demand = tenant->demand;
    // The longer a task is overdue, the longer it is likely to go on.
    backlog.left.push_back(demand.guessed
                               ? std::max(demand.work - done, done)
                               : std::max(std::abs(demand.work - done), demand.work / 20));
    if (demand.guessed) backlog.longest_guessed = std::max(backlog.longest_guessed, done);
  }
  if (sample > 0) backlog.weight = static_cast<double>(awake()) / static_cast<double>(sample);
  return backlog;
}

void Machine::advance(Instant now) {
  const double seconds = std::max(seconds_between(advanced_, now), 0.0);
  advanced_ = now;
  if (awake() > 0) {
    const auto tasks = static_cast<double>(awake());
    clock_ += seconds * pace(tasks);
    clock_alone_ += seconds * std::min(1.0, load_.ncpus / tasks);
  }
  if (awake() >= recent_awake_ || now >= recent_until_) {
    recent_awake_ = awake();
    recent_until_ = now + kAgeOfReport;
  }
}

void Machine::set_load(const Load& load, double origin_speed, Instant now) {
  advance(now);
  load_ = load;
  load_.ncpus = std::max(load.ncpus, 0.01);
  const double ratio = load.speed > 0 && origin_speed > 0 ? load.speed / origin_speed : 1;
  speed_ = std::abs(ratio - 1) > kSameSpeed ? ratio : 1;
  foreign_cpus_ = std::max(load.busy - static_cast<double>(recent_awake_), 0.0);
  if (recent_awake_ == 0 && load.busy < kSaturated * load_.ncpus) cpu_due_ = cpu_got_ = 0;
}

Machine::Lease Machine::move_in(const Demand& demand, bool awake, Instant now) {
  advance(now);
  std::list<Tenant>& list = awake ? awake_ : asleep_;
  unclaimed_kb_ += demand.peak_kb;
  if (now - last_arrival_ > std::chrono::seconds(1)) departures_ = 0;
  last_arrival_ = now;
  return list.insert(list.end(), {.demand = demand,
                                  .awake = awake,
                                  .moved_in = now,
                                  .lent_at = now,
                                  .clock = clock_,
                                  .clock_alone = clock_alone_});
}

void Machine::move_out(Lease tenant, Instant now) {
  advance(now);
  recall_slots(*tenant);
  unclaimed_kb_ -= unclaimed(*tenant);
  (tenant->awake ? awake_ : asleep_).erase(tenant);
  ++departures_;
}

void Machine::set_awake(Lease tenant, bool awake, Instant now) {
  if (tenant->awake == awake) return;
  advance(now);
  recall_slots(*tenant);
  std::list<Tenant>& list = awake ? awake_ : asleep_;
  list.splice(list.end(), awake ? asleep_ : awake_, tenant);
  tenant->awake = awake;
  tenant->clock = clock_;
  tenant->clock_alone = clock_alone_;
}

void Machine::set_demand(Lease tenant, const Demand& demand) {
  unclaimed_kb_ -= unclaimed(*tenant);
  tenant->demand = demand;
  unclaimed_kb_ += unclaimed(*tenant);
}

void Machine::note_progress(Lease tenant, double cpu_seconds, double memory_kb, double presence,
                            Instant now) {
  advance(now);
  if (tenant->awake && presence > 0) {
    const double due = presence * (clock_alone_ - tenant->clock_alone);
    const double kept = std::exp(-due / (load_.ncpus * kMemorySeconds));
    cpu_due_ = cpu_due_ * kept + due;
    cpu_got_ = cpu_got_ * kept + std::max(cpu_seconds - tenant->cpu_seconds, 0.0);
  }
  unclaimed_kb_ -= unclaimed(*tenant);
  tenant->memory_kb = memory_kb;
  unclaimed_kb_ += unclaimed(*tenant);
  tenant->cpu_seconds = cpu_seconds;
  tenant->work_done = cpu_seconds * speed_;
  tenant->clock = clock_;
  tenant->clock_alone = clock_alone_;
}

void Machine::note_turnaround(double seconds) {
  constexpr double kWeightOfNews = 0.2;
  turnaround_ += (turnaround_ == 0 ? 1 : kWeightOfNews) * (seconds - turnaround_);
}

bool Machine::lend_slots(Instant since, Instant now) {
  advance(now);
  const size_t before = lent_slots_;
  for (Tenant& tenant : awake_) {
    if (work_done(tenant, now) < tenant.demand.trusted_work || tenant.lent_at > since) continue;
    ++tenant.lent_slots;
    ++lent_slots_;
    tenant.lent_at = now;
  }
  return lent_slots_ > before;
}

bool Machine::will_free_slot(Instant moved_in_by, Instant now) const {
  return std::ranges::any_of(awake_, [&](const Tenant& tenant) {
    return tenant.moved_in <= moved_in_by && work_done(tenant, now) < tenant.demand.trusted_work;
  });
}

void Machine::recall_slots(Tenant& tenant) { lent_slots_ -= std::exchange(tenant.lent_slots, 0); }

}  // namespace lb::daemons
