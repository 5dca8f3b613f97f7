#pragma once

#include <unordered_map>

#include "daemons/policy/inquiry.hpp"

namespace lb::daemons {

// The background jobs that wait for a slot. Each script has lanes of its own, so that one script's
// burst does not keep another's job waiting.
class WaitingRoom {
 public:
  struct Waiter {
    Inquiry inquiry;
    Instant arrived;
    uint64_t shape = 0;
    double work = 0;
  };
  // The long jobs go first, so that short ones fill the gaps at the end. The rank is a time, and so
  // no job is overtaken for ever.
  using Queue = std::multimap<double, Waiter>;

  struct Name {
    std::string script;
    std::string machine;  // to which its jobs are bound, if they are
    auto operator<=>(const Name&) const = default;
  };
  struct Lane {
    Queue queue;
    Instant opened_or_moved;  // when its first job last started
    Instant quiet_since;      // that, or when an older task ended, or when slots were lent
    size_t stalls = 0;        // since it last moved
    size_t forcings = 0;      // in a row
    size_t passes = 0;        // for jobs that start whatever the load
  };
  using Lanes = std::map<Name, Lane>;

  explicit WaitingRoom(Machines& machines) : machines_(machines) {}

  size_t size() const { return seats_.size(); }
  double work() const { return work_; }
  Lanes& lanes() { return lanes_; }

  void enter(const Name& lane, Waiter waiter, Instant now);
  // A lane that is left empty is closed.
  std::optional<Waiter> leave(const std::string& job);
  void revise(const CostTable& costs);
  // A task of that script has ended.
  void note_end(const std::string& script, Instant placed_at, Instant now);

 private:
  void count(const Name& lane, const Waiter& waiter, int sign);

  Machines& machines_;
  Lanes lanes_;
  std::unordered_map<std::string, std::pair<Lanes::iterator, Queue::iterator>> seats_;
  double work_ = 0;
};

}  // namespace lb::daemons
