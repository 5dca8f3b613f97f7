// Background jobs, from their arrival until they may start.
#include <cmath>

#include "daemons/policy/earliest_finish.hpp"
#include "daemons/policy/late_binding.hpp"
#include "daemons/policy/scheduler.hpp"
#include "planner/signature.hpp"

namespace lb::daemons {
namespace {

using Lane = WaitingRoom::Lane;
using Waiter = WaitingRoom::Waiter;

using wire::kLongestStall;

// After this many scripts have found no slot, the rest will not either.
constexpr size_t kMostTurnedAway = 8;
// Jobs beyond these count only by their work.
constexpr size_t kMostPlanned = 48;

// The task that a job waits for: an open one, or else one that is sent back to wait for the origin.
size_t leading_task(const Inquiry& inquiry) {
  const auto open = std::ranges::find_if(inquiry.tasks, &Inquiry::Task::open);
  const auto placed = std::ranges::find_if(inquiry.query.graph.tasks, [](const auto& task) {
    return !task.machine.empty() && task.machine != wire::kLocal;
  });
  if (open != inquiry.tasks.end()) return open - inquiry.tasks.begin();
  return (placed - inquiry.query.graph.tasks.begin()) % inquiry.tasks.size();
}

}  // namespace

void Scheduler::set_policy(std::unique_ptr<Policy> policy, Instant now) {
  policy_ = policy ? std::move(policy) : std::make_unique<EarliestFinish>();
  reseat([](const auto& /*lane*/) { return SIZE_MAX; }, "", now);
}

std::optional<std::vector<wire::Placement>> Scheduler::on_wait(wire::Query query,
                                                               const std::string& script,
                                                               Instant now, Asker asker) {
  Inquiry inquiry = examine(std::move(query), std::move(asker), true, now);
  const size_t leader = leading_task(inquiry);
  const planner::Task& asked = inquiry.query.graph.tasks[leader];
  const bool is_open = inquiry.tasks[leader].open;
  if (!is_open && asked.machine != machines_.origin().name()) return book(inquiry, "", true, now);
  const uint64_t shape = planner::shape_hash(asked.words);
  budget_.note_job(now);
  // One that was turned back has had its turn.
  const bool is_back = !is_open || !inquiry.query.refusals.empty();
  seat({std::move(inquiry), is_back ? now - std::chrono::hours(1) : now, shape}, script, now);
  return std::nullopt;
}

void Scheduler::seat(Waiter waiter, const std::string& script, Instant now) {
  Inquiry& inquiry = waiter.inquiry;
  const Inquiry::Task& leader = inquiry.tasks[leading_task(inquiry)];
  if (leader.open && leader.machine.empty() && !policy_->binds_late())
    bind(inquiry, policy_->place(job_of(inquiry, now), machines_, now));
  const WaitingRoom::Name lane{script, leader.machine};
  room_.enter(lane, std::move(waiter), now);
}

// Takes jobs from the front of lanes, and binds them to that machine, or else places them anew.
void Scheduler::reseat(const std::function<size_t(const WaitingRoom::Name&)>& how_many,
                       const std::string& machine, Instant now) {
  const Machine* target = machines_.find(machine);
  std::vector<std::pair<std::string, std::string>> moved;
  for (const auto& [name, lane] : room_.lanes()) {
    size_t count = how_many(name);
    size_t unfit = 0;
    for (const auto& [rank, waiter] : lane.queue) {
      if (count == 0 || unfit == kMostPlanned) break;
      const Inquiry& inquiry = waiter.inquiry;
      if (target != nullptr && !may_all_use(job_of(inquiry, now), *target)) {
        ++unfit;
        continue;
      }
      moved.emplace_back(inquiry.query.job, name.script);
      --count;
    }
  }
  for (const auto& [job, script] : moved) {
    std::optional<Waiter> waiter = room_.leave(job);
    for (Inquiry::Task& task : waiter->inquiry.tasks) {
      if (task.open) task.machine = machine;
    }
    seat(std::move(*waiter), script, now);
  }
}

std::vector<Grant> Scheduler::admit(Instant now) {
  std::vector<Grant> grants;
  // Who has been stuck goes first, then who has the fewest tasks at work, then who has waited
  // longest.
  using Claim = std::pair<std::tuple<bool, bool, size_t, Instant>, WaitingRoom::Lanes::iterator>;
  const auto claim_of = [&](WaitingRoom::Lanes::iterator each) {
    const auto& [name, lane] = *each;
    return Claim{{lane.passes == 0, lane.stalls == 0, ledger_.awake_tasks_of(name.script),
                  lane.opened_or_moved},
                 each};
  };
  std::vector<Claim> claims;
  for (auto lane = room_.lanes().begin(); lane != room_.lanes().end(); ++lane)
    claims.push_back(claim_of(lane));
  std::ranges::make_heap(claims, std::greater(), &Claim::first);
  for (size_t turned_away = 0; !claims.empty();) {
    std::ranges::pop_heap(claims, std::greater(), &Claim::first);
    const auto each = claims.back().second;
    claims.pop_back();
    auto& [name, lane] = *each;
    if (name.machine.empty() && turned_away >= kMostTurnedAway) continue;
    const bool has_more = lane.queue.size() > 1;
    auto granted = admit_from(name, lane, now);
    if (!granted) {
      turned_away += name.machine.empty() ? 1 : 0;
      continue;
    }
    grants.push_back(std::move(*granted));
    if (!has_more) continue;
    claims.push_back(claim_of(each));
    std::ranges::push_heap(claims, std::greater(), &Claim::first);
  }
  return grants;
}

std::optional<Grant> Scheduler::admit_from(const WaitingRoom::Name& name, Lane& lane, Instant now) {
  Waiter& first = lane.queue.begin()->second;
  const Demand demand = first.inquiry.tasks[leading_task(first.inquiry)].demand;
  const auto hosts = hosts_for(name, first.inquiry, now);
  const auto has_memory = [&](const Machine* host) { return host->has_memory_for(demand.peak_kb); };
  const auto sleepy = sleepers_to_come_.find(first.shape);
  const bool will_sleep =
      sleepy != sleepers_to_come_.end() && std::ranges::any_of(hosts, has_memory);
  if (will_sleep && --sleepy->second == 0) sleepers_to_come_.erase(sleepy);
  if (will_sleep || lane.passes > 0) {
    if (name.machine.empty())
      bind(first.inquiry, policy_->place(job_of(first.inquiry, now), machines_, now));
    return grant(name.script, lane, first, !will_sleep, now);
  }
  const bool origin_rests =
      name.machine.empty() && budget_.must_origin_rest(hosts, demand, room_.size(), now);
  if (std::none_of(hosts.begin() + (origin_rests ? 1 : 0), hosts.end(),
                   [&](const Machine* host) { return has_slot(*host, demand, now); }))
    return std::nullopt;
  if (!name.machine.empty()) {
    if (must_wait_for_memory(*hosts[0], demand)) return std::nullopt;
    return grant(name.script, lane, first, true, now);
  }

  Timetable timetable(hosts, room_.work(), origin_rests, now);
  size_t planned = 0;
  for (auto& [rank, waiter] : lane.queue) {
    if (++planned > kMostPlanned) break;
    const Job job = job_of(waiter.inquiry, now);
    const Machine* machine = timetable.offer(job, &waiter == &first);
    if (machine == nullptr) continue;
    Choice choice(job.tasks.size(), machine);
    // With nobody behind it, a job may spread its stages, or make way for what follows it.
    if (room_.size() == 1 && job.tasks.size() + job.rivals.size() > 1) {
      Job free = job;
      free.may_use = [&](size_t task, const Machine& other) {
        return (&other == machine || other.awake() < other.slots()) && job.may_use(task, other);
      };
      choice = policy_->place(free, machines_, now);
    }
    bind(waiter.inquiry, choice);
    return grant(name.script, lane, waiter, true, now);
  }
  return std::nullopt;
}

std::vector<const Machine*> Scheduler::hosts_for(const WaitingRoom::Name& lane,
                                                 const Inquiry& inquiry, Instant now) const {
  if (!lane.machine.empty()) {
    const Machine* machine = machines_.find(lane.machine);
    return machine != nullptr ? std::vector{machine} : std::vector<const Machine*>();
  }
  const size_t task = leading_task(inquiry);
  const bool is_small = machines_.all().size() <= kShortlist + 1;
  // Where others are queuing, a task would only take the place of one that need not be sent.
  const bool avoids_queues = !inquiry.query.graph.tasks[task].anywhere;
  return machines_.most_promising(kShortlist, [&](const Machine& machine) {
    const Load& load = machine.load();
    // A guessed load has the pool's mean of it.
    if (avoids_queues && load.queued > 0.5 && load.busy > load.ncpus / 2) return false;
    return is_small || may_use(inquiry, task, machine, now);
  });
}

Grant Scheduler::grant(std::string script, Lane& lane, Waiter& waiter, bool awake, Instant now) {
  if (&waiter == &lane.queue.begin()->second) {
    lane.opened_or_moved = lane.quiet_since = now;
    lane.stalls = 0;
  }
  if (lane.passes > 0) --lane.passes;
  Grant granted{waiter.inquiry.query.job, book(waiter.inquiry, script, awake, now)};
  room_.leave(granted.job);
  return granted;
}

std::chrono::milliseconds Scheduler::time_to_next_tick(Instant now) const {
  constexpr double kLongest = 0.25;
  if (ledger_.has_dozers()) return kTick;
  double seconds = kLongest;
  for (const Machine* host : machines_.most_promising(kShortlist, &Machine::awake))
    seconds = std::min(seconds, seconds_until_slot(*host, now));
  return std::max(std::chrono::milliseconds(std::lround(1e3 * seconds)), kTick);
}

void Scheduler::on_tick(Instant now) {
  ledger_.expire(now);
  refusals_.expire(now);
  for (const Ledger::Entry* sleeper : ledger_.settle_sleepers(now)) note_sleeper(*sleeper);
  if (room_.size() == 0) return sleepers_to_come_.clear();

  reseat(
      [&](const WaitingRoom::Name& lane) {
        return !lane.machine.empty() && machines_.find(lane.machine) == nullptr ? SIZE_MAX : 0;
      },
      "", now);
  for (const Transfer& transfer : policy_->rebalance(machines_, now)) {
    size_t left = transfer.tasks;
    reseat(
        [&](const WaitingRoom::Name& lane) -> size_t {
          if (lane.machine != transfer.from->name()) return 0;
          const size_t count = std::min(left, room_.lanes().at(lane).queue.size());
          left -= count;
          return count;
        },
        transfer.to->name(), now);
  }
  for (auto& [name, lane] : room_.lanes()) {
    if (now - lane.quiet_since >= kLongestStall) break_stall(name, lane, now);
  }
}

// Where more slots do not help, as when the job lacks memory or loops of other commands keep the
// machines full, jobs start regardless. Only tasks from before the stall are an excuse, since
// otherwise one could follow another for ever.
void Scheduler::break_stall(const WaitingRoom::Name& name, Lane& lane, Instant now) {
  lane.quiet_since = now;
  bool has_lent = false;
  bool has_excuse = false;
  for (const Machine* host : hosts_for(name, lane.queue.begin()->second.inquiry, now)) {
    has_excuse |= host->will_free_slot(lane.opened_or_moved, now);
    machines_.change(host->name(), [&](Machine& machine) {
      has_lent |= machine.lend_slots(now - kLongestStall + std::chrono::seconds(1), now);
    });
  }
  if (has_excuse && !has_lent) return;
  if ((lane.stalls++ > 0 || !has_lent) && !has_excuse)
    lane.passes = size_t{1} << std::min<size_t>(lane.forcings++, 20);
}

// Each task that only sleeps lets two more of its kind start, so that a loop of them is not held up
// by one look after another.
void Scheduler::note_sleeper(const Ledger::Entry& entry) {
  constexpr double kStartingSeconds = 0.03;
  if (room_.size() > 0 && !entry.script.empty() && entry.tenant->cpu_seconds < kStartingSeconds)
    sleepers_to_come_[entry.shape] += 2;
}

}  // namespace lb::daemons
