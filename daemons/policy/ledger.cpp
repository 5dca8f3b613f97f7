#include "daemons/policy/ledger.hpp"

namespace lb::daemons {

void Ledger::enter(const Ticket& ticket, const std::string& machine, double cpu_seconds,
                   Instant now) {
  constexpr std::chrono::seconds kTimeToConfirm{5};
  remove(ticket);
  entries_[ticket] = {machine, cpu_seconds, now + kTimeToConfirm};
  deadlines_.emplace_back(now + kTimeToConfirm, ticket);
  Backlog& backlog = backlogs_[machine];
  ++backlog.tasks;
  ++backlog.unconfirmed;
  backlog.cpu_seconds += cpu_seconds;
}

void Ledger::confirm(const Ticket& ticket) {
  const auto found = entries_.find(ticket);
  if (found == entries_.end() || found->second.lapses == Instant::max()) return;
  found->second.lapses = Instant::max();
  --backlogs_[found->second.machine].unconfirmed;
}

void Ledger::remove(const Ticket& ticket) {
  const auto entry = entries_.extract(ticket);
  if (!entry) return;
  Backlog& backlog = backlogs_[entry.mapped().machine];
  backlog.cpu_seconds -= entry.mapped().cpu_seconds;
  if (entry.mapped().lapses != Instant::max()) --backlog.unconfirmed;
  if (--backlog.tasks == 0) backlogs_.erase(entry.mapped().machine);
}

void Ledger::expire(Instant now) {
  for (; !deadlines_.empty() && deadlines_.front().first <= now; deadlines_.pop_front()) {
    const auto found = entries_.find(deadlines_.front().second);
    if (found != entries_.end() && found->second.lapses <= now) remove(deadlines_.front().second);
  }
}

Ledger::Backlog Ledger::backlog(const std::string& machine) const {
  const auto found = backlogs_.find(machine);
  return found != backlogs_.end() ? found->second : Backlog();
}

Ledger::Backlog Ledger::backlog_beside(const std::string& machine) const {
  Backlog total;
  for (const auto& [name, backlog] : backlogs_) {
    if (name == machine) continue;
    total.tasks += backlog.tasks;
    total.unconfirmed += backlog.unconfirmed;
    total.cpu_seconds += backlog.cpu_seconds;
  }
  return total;
}

}  // namespace lb::daemons
