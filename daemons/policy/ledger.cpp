#include "daemons/policy/ledger.hpp"

namespace lb::daemons {
namespace {

constexpr std::chrono::seconds kTimeToConfirm{5};
constexpr std::chrono::milliseconds kLongestDoze{50};

double seconds_of(uint64_t microseconds) { return static_cast<double>(microseconds) / 1e6; }

}  // namespace

const Ledger::Entry* Ledger::find(const Ticket& ticket) const {
  const auto found = entries_.find(ticket);
  return found != entries_.end() ? &found->second : nullptr;
}

Ledger::Entry* Ledger::entry_of(const Ticket& ticket) { return const_cast<Entry*>(find(ticket)); }

size_t Ledger::awake_tasks_of(const std::string& script) const {
  const auto found = awake_of_script_.find(script);
  return found != awake_of_script_.end() ? found->second : 0;
}

void Ledger::enter(const Ticket& ticket, Entry entry, const Demand& demand, bool awake) {
  const Instant now = entry.placed_at;
  remove(ticket, now);
  machines_.change(entry.machine,
                   [&](Machine& machine) { entry.tenant = machine.move_in(demand, awake, now); });
  if (awake) ++awake_of_script_[entry.script];
  entries_.emplace(ticket, std::move(entry));
  unconfirmed_.emplace_back(now, ticket);
}

void Ledger::set_awake(const Entry& entry, bool awake, Instant now) {
  if (entry.tenant->awake == awake) return;
  machines_.change(entry.machine,
                   [&](Machine& machine) { machine.set_awake(entry.tenant, awake, now); });
  size_t& count = awake_of_script_[entry.script];
  count = awake ? count + 1 : count - 1;
  if (count == 0) awake_of_script_.erase(entry.script);
}

void Ledger::confirm(const Ticket& ticket, bool movable) {
  Entry* entry = entry_of(ticket);
  if (entry == nullptr) return;
  entry->confirmed = true;
  entry->movable = movable;
}

void Ledger::note_activity(const Ticket& ticket, const Activity& activity, Instant now) {
  Entry* entry = entry_of(ticket);
  if (entry == nullptr) return;
  const bool has_worked = activity.awake && !entry->dozing_since;
  machines_.change(entry->machine, [&](Machine& machine) {
    machine.note_progress(entry->tenant, seconds_of(activity.cpu_us),
                          static_cast<double>(activity.memory_kb), has_worked ? 1 : 0, now);
  });
  if (activity.awake) {
    set_awake(*entry, true, now);
    entry->dozing_since.reset();
  } else if (!entry->dozing_since) {
    entry->dozing_since = now;
    dozing_.emplace_back(now, ticket);
  }
}

void Ledger::note_usage(const Ticket& ticket, const wire::Usage& usage, Instant now) {
  const Entry* entry = find(ticket);
  if (entry == nullptr) return;
  const double turnaround =
      std::max(seconds_between(entry->placed_at, now) - seconds_of(usage.wall_us), 1e-6);
  // Its time on the way must not pass for time that it lost to others.
  const double wall = seconds_of(usage.wall_us);
  const double presence = entry->dozing_since ? 0 : wall / (wall + turnaround);
  machines_.change(entry->machine, [&](Machine& machine) {
    machine.note_progress(entry->tenant, seconds_of(usage.cpu_us), 0, presence, now);
    machine.note_turnaround(turnaround);
  });
  if (entry->machine == machines_.origin().name()) return;
  // It is mostly the origin's doing, so the first to be measured serves for others too.
  for (const Machine* other :
       machines_.most_promising(kShortlist, [](const Machine&) { return true; })) {
    if (!other->knows_turnaround() && !other->is_origin())
      machines_.change(other->name(),
                       [&](Machine& machine) { machine.note_turnaround(turnaround); });
  }
}

void Ledger::remove(const Ticket& ticket, Instant now) {
  const auto node = entries_.extract(ticket);
  if (!node) return;
  const Entry& entry = node.mapped();
  set_awake(entry, false, now);
  machines_.change(entry.machine, [&](Machine& machine) { machine.move_out(entry.tenant, now); });
}

void Ledger::remove_unconfirmed(const std::string& job, Instant now) {
  for (auto next = entries_.lower_bound({job}); next != entries_.end() && next->first.job == job;) {
    const auto& [ticket, entry] = *next++;
    if (!entry.confirmed) remove(ticket, now);
  }
}

void Ledger::revise(const CostTable& costs) {
  for (const auto& each : entries_) {
    const Entry& entry = each.second;
    machines_.change(entry.machine, [&](Machine& machine) {
      machine.set_demand(entry.tenant, expected_demand(costs, entry.profile, entry.eligible));
    });
  }
}

void Ledger::expire(Instant now) {
  for (; !unconfirmed_.empty() && now - unconfirmed_.front().first >= kTimeToConfirm;
       unconfirmed_.pop_front()) {
    const auto& [placed_at, ticket] = unconfirmed_.front();
    const Entry* entry = find(ticket);
    if (entry != nullptr && !entry->confirmed && entry->placed_at == placed_at) remove(ticket, now);
  }
}

std::vector<const Ledger::Entry*> Ledger::settle_sleepers(Instant now) {
  std::vector<const Entry*> sleepers;
  for (; !dozing_.empty() && now - dozing_.front().first >= kLongestDoze; dozing_.pop_front()) {
    const Entry* entry = find(dozing_.front().second);
    if (entry == nullptr || entry->dozing_since != dozing_.front().first) continue;
    set_awake(*entry, false, now);
    sleepers.push_back(entry);
  }
  return sleepers;
}

}  // namespace lb::daemons
