// One machine as an origin sees it: its last report, and the work that this origin has there.
#pragma once

#include <chrono>
#include <list>

#include "daemons/config/load.hpp"
#include "daemons/policy/demand.hpp"

namespace lb::daemons {

using Instant = std::chrono::steady_clock::time_point;

inline double seconds_between(Instant earlier, Instant later) {
  return std::chrono::duration<double>(later - earlier).count();
}

// A task of this origin's, from its placement to its end. Only its Machine changes it.
struct Tenant {
  Demand demand;
  bool awake = true;
  double work_done = 0;
  double cpu_seconds = 0;  // as last reported
  double memory_kb = 0;
  size_t lent_slots = 0;
  Instant moved_in;
  Instant lent_at;         // or when it moved in
  double clock = 0;        // the machine's, when work_done was right
  double clock_alone = 0;  // likewise for cpu_seconds
};

// What is left of the work of a machine's awake tenants.
struct Backlog {
  std::vector<double> left;
  double weight = 1;           // of each of these, if they are only a sample
  double longest_guessed = 0;  // the most that a tenant of unknown cost has done
};

class Machine {
 public:
  using Lease = std::list<Tenant>::iterator;

  Machine(std::string name, bool is_origin) : name_(std::move(name)), is_origin_(is_origin) {}

  const std::string& name() const { return name_; }
  bool is_origin() const { return is_origin_; }
  const Load& load() const { return load_; }
  // Of one CPU, with the origin's as 1.
  double speed() const { return speed_; }
  size_t tenants() const { return awake_.size() + asleep_.size(); }
  size_t awake() const { return awake_.size(); }
  // How many tasks that are not ours want a CPU: its owner's, and other origins'.
  double others() const;
  // The work that each gets done in a second, if this many tasks of ours are awake.
  double pace(double tasks) const;
  // How many background tasks of ours should be awake at once.
  size_t slots() const { return usual_slots() + lent_slots_; }
  size_t usual_slots() const;
  // Beside what our tasks have yet to claim.
  bool has_memory_for(double peak_kb) const;
  bool runs_only_short_tasks(double seconds) const;
  // How many tenants can be relied on to.
  size_t ending_within(double seconds, Instant now) const;
  // The seconds for which a slot stands empty between one task and the next.
  double turnaround() const { return turnaround_; }
  Instant last_arrival() const { return last_arrival_; }
  // Since it was last left alone for a while.
  size_t departures() const { return departures_; }
  Backlog backlog(Instant now) const;

  void set_load(const Load& load, double origin_speed, Instant now);
  Lease move_in(const Demand& demand, bool awake, Instant now);
  void move_out(Lease tenant, Instant now);
  void set_awake(Lease tenant, bool awake, Instant now);
  void set_demand(Lease tenant, const Demand& demand);
  // `presence` is the part of the time since the last note in which it has wanted a CPU there, or 0
  // if that is not known.
  void note_progress(Lease tenant, double cpu_seconds, double memory_kb, double presence,
                     Instant now);
  void note_turnaround(double seconds);
  bool knows_turnaround() const { return turnaround_ > 0; }
  // Adds a slot for each tenant that may have been spinning since that time, for as long as it is
  // awake. Tells whether there was one.
  bool lend_slots(Instant since, Instant now);
  // Whether a tenant that had moved in by then is known to be on its way to an end.
  bool will_free_slot(Instant moved_in_by, Instant now) const;

  // Tasks that a policy has bound to this machine, and that wait for a slot.
  size_t queued_tasks = 0;
  double queued_work = 0;

 private:
  void advance(Instant now);
  double work_done(const Tenant& tenant, Instant now) const;
  void recall_slots(Tenant& tenant);

  std::string name_;
  bool is_origin_;
  Load load_;
  double speed_ = 1;
  std::list<Tenant> awake_;
  std::list<Tenant> asleep_;
  size_t lent_slots_ = 0;
  double unclaimed_kb_ = 0;
  double turnaround_ = 0;
  Instant last_arrival_;
  size_t departures_ = 0;

  Instant advanced_;
  double clock_ = 0;        // the work that a task would have done, had it always been awake here
  double clock_alone_ = 0;  // the CPU seconds that it would have got if there were no others
  double cpu_due_ = 0;      // of late, to our tasks, if there were no others
  double cpu_got_ = 0;
  double foreign_cpus_ = 0;  // busy in the last report, and not through us
  size_t recent_awake_ = 0;  // the most that were, during the time that a report covers
  Instant recent_until_;
};

}  // namespace lb::daemons
