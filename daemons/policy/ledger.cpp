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
  backlog.cpu_seconds += cpu_seconds;
}

void Ledger::confirm(const Ticket& ticket) {
  if (const auto found = entries_.find(ticket); found != entries_.end())
    found->second.lapses = Instant::max();
}

void Ledger::remove(const Ticket& ticket) {
  const auto entry = entries_.extract(ticket);
  if (!entry) return;
  Backlog& backlog = backlogs_[entry.mapped().machine];
  backlog.cpu_seconds -= entry.mapped().cpu_seconds;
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

}  // namespace lb::daemons
