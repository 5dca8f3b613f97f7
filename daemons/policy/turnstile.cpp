#include "daemons/policy/turnstile.hpp"

namespace lb::daemons {

void Turnstile::leave(const Ledger::Ticket& ticket) {
  if (running_.erase(ticket) > 0) return;
  waiting_.remove_if([&](const Waiter& waiter) { return waiter.ticket == ticket; });
}

void Turnstile::admit(size_t cpus, bool sending) {
  for (; has_waiting() && (!sending || running_.size() < cpus); waiting_.pop_front()) {
    running_.insert(waiting_.front().ticket);
    waiting_.front().start();
  }
}

}  // namespace lb::daemons
