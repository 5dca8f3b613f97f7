#pragma once

#include <deque>

#include "base/activity.hpp"
#include "daemons/policy/machines.hpp"

namespace lb::daemons {

struct Ticket {
  std::string job;
  size_t task = 0;
  auto operator<=>(const Ticket&) const = default;
};

// The tasks that this origin has placed and that have not ended. Load reports come too late to keep
// a burst from landing on one machine; this does not.
class Ledger {
 public:
  struct Entry {
    std::string machine;
    Profile profile;
    bool eligible = true;
    std::string script;  // if it has waited its turn: whose it is
    uint64_t shape = 0;
    Instant placed_at;
    bool confirmed = false;
    std::optional<Instant> dozing_since;
    Machine::Lease tenant;
    bool movable = false;
  };

  explicit Ledger(Machines& machines) : machines_(machines) {}

  const Entry* find(const Ticket& ticket) const;
  size_t size() const { return entries_.size(); }
  bool has_dozers() const { return !dozing_.empty(); }
  size_t awake_tasks_of(const std::string& script) const;

  // Replaces any entry for the ticket. It lapses after a few seconds, unless it is confirmed.
  void enter(const Ticket& ticket, Entry entry, const Demand& demand, bool awake);
  void confirm(const Ticket& ticket, bool movable);
  void note_activity(const Ticket& ticket, const Activity& activity, Instant now);
  void note_usage(const Ticket& ticket, const wire::Usage& usage, Instant now);
  void remove(const Ticket& ticket, Instant now);
  void remove_unconfirmed(const std::string& job, Instant now);
  void revise(const CostTable& costs);
  void expire(Instant now);
  // A task gives up its slot only when it has slept for a while, since many wait a moment for their
  // input. Returns those that now have.
  std::vector<const Entry*> settle_sleepers(Instant now);

 private:
  Entry* entry_of(const Ticket& ticket);
  void set_awake(const Entry& entry, bool awake, Instant now);

  Machines& machines_;
  std::map<Ticket, Entry> entries_;
  std::map<std::string, size_t> awake_of_script_;
  std::deque<std::pair<Instant, Ticket>> unconfirmed_;
  std::deque<std::pair<Instant, Ticket>> dozing_;
};

}  // namespace lb::daemons
