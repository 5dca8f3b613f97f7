#pragma once

#include <functional>
#include <list>
#include <set>

#include "daemons/policy/ledger.hpp"

namespace lb::daemons {

// If the origin started its own share of a burst at once, those tasks would starve the shell and
// lbnet, and the other machines would wait for their shares. So while work is being sent out, only
// as many background tasks run here as there are CPUs. No task ever waits for another to end: when
// the sending stops, all start.
class Turnstile {
 public:
  // admit() calls `start` when the task may start.
  void arrive(const Ledger::Ticket& ticket, std::function<void()> start) {
    waiting_.push_back({ticket, std::move(start)});
  }
  void leave(const Ledger::Ticket& ticket);
  void admit(size_t cpus, bool sending);
  bool has_waiting() const { return !waiting_.empty(); }

 private:
  struct Waiter {
    Ledger::Ticket ticket;
    std::function<void()> start;
  };

  std::list<Waiter> waiting_;
  std::set<Ledger::Ticket> running_;
};

}  // namespace lb::daemons
