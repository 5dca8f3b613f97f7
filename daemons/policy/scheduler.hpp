#pragma once

#include <memory>

#include "daemons/config/send_config.hpp"
#include "daemons/policy/acceptance.hpp"
#include "daemons/policy/migration.hpp"
#include "daemons/policy/policy.hpp"
#include "daemons/policy/refusals.hpp"
#include "daemons/policy/sending_budget.hpp"
#include "daemons/policy/waiting_room.hpp"
#include "remote/wire/move.hpp"

namespace lb::daemons {

// A waiting job may start.
struct Grant {
  std::string job;
  std::vector<wire::Placement> placements;
};

// The LBSM's decisions: unload, eligibility, placement, and when a background job starts. It has no
// sockets and no clock. Call admit() after any event while jobs wait.
class Scheduler {
 public:
  // While jobs wait, on_tick() never needs to come more often than this.
  static constexpr std::chrono::milliseconds kTick{40};

  Scheduler(const std::string& machine, FindProgram find_program);

  void on_config(SendConfig config, Instant now);
  // Null for the default.
  void set_policy(std::unique_ptr<Policy> policy, Instant now);
  // Of the machines that are alive.
  void on_loads(Loads loads, Instant now);
  void on_load(const std::string& machine, const Load& load, Instant now);
  void on_costs(CostTable costs);
  // Its rules have changed, so its hard refusals no longer count.
  void on_new_hints(const std::string& machine) { refusals_.on_new_rules(machine); }

  // For a job that starts now, whatever the load.
  std::vector<wire::Placement> on_query(wire::Query query, Instant now, Asker asker = {});
  // For a background job of that script. If it is not one to wait, these are its placements.
  std::optional<std::vector<wire::Placement>> on_wait(wire::Query query, const std::string& script,
                                                      Instant now, Asker asker = {});
  // Forgets the job, but for those of its tasks that have started.
  void on_withdrawal(const std::string& job, Instant now);
  std::vector<Grant> admit(Instant now);

  // The task now runs on `task.machine`, until on_end().
  void on_start(const Ticket& ticket, const planner::Task& task, Instant now);
  void on_activity(const Ticket& ticket, const Activity& activity, Instant now);
  // Returns what has been learnt from it, if anything.
  std::optional<Lesson> on_end(const Ticket& ticket, Instant now, const Ending& ending = {});
  void on_tick(Instant now);
  // Where the query's one task should be, unless it is not known where it is. `chance` is uniform
  // from 0 to 1.
  std::optional<wire::MoveAdvice> on_checkpoint(
      wire::Query query, const wire::Checkpoint& checkpoint,
      const std::function<bool(const std::string& machine)>& is_draining, Instant now,
      double chance, Asker asker = {});

  const Machines& machines() const { return machines_; }
  SendingBudget& budget() { return budget_; }
  const Ledger& ledger() const { return ledger_; }
  size_t waiting() const { return room_.size(); }
  std::chrono::milliseconds time_to_next_tick(Instant now) const;
  // The other machines that could be given work.
  std::vector<std::string> candidates() const;

 private:
  // scheduler.cpp
  Inquiry examine(wire::Query query, Asker asker, bool background, Instant now);
  std::string reason_to_keep(const Inquiry& inquiry, size_t task, bool background) const;
  bool is_eligible(const std::string& program, Instant now);
  void learn(const Profile& profile, const wire::Usage& usage);
  std::string name_of(const std::string& machine) const;

  // scheduler_placing.cpp
  Job job_of(const Inquiry& inquiry, Instant now) const;
  bool may_use(const Inquiry& inquiry, size_t task, const Machine& machine, Instant now) const;
  void bind(Inquiry& inquiry, const Choice& choice) const;
  std::vector<wire::Placement> book(const Inquiry& inquiry, const std::string& script, bool awake,
                                    Instant now);
  std::string explain(const Inquiry& inquiry, size_t task, Instant now) const;

  // scheduler_waiting.cpp
  void seat(WaitingRoom::Waiter waiter, const std::string& script, Instant now);
  std::optional<Grant> admit_from(const WaitingRoom::Name& name, WaitingRoom::Lane& lane,
                                  Instant now);
  Grant grant(std::string script, WaitingRoom::Lane& lane, WaitingRoom::Waiter& waiter, bool awake,
              Instant now);
  std::vector<const Machine*> hosts_for(const WaitingRoom::Name& lane, const Inquiry& inquiry,
                                        Instant now) const;
  void break_stall(const WaitingRoom::Name& name, WaitingRoom::Lane& lane, Instant now);
  void reseat(const std::function<size_t(const WaitingRoom::Name&)>& how_many,
              const std::string& machine, Instant now);
  void note_sleeper(const Ledger::Entry& entry);

  FindProgram find_program_;
  SendConfig config_;
  std::unique_ptr<Policy> policy_;
  Loads loads_;
  Machines machines_;
  CostTable costs_;
  Ledger ledger_{machines_};
  WaitingRoom room_{machines_};
  Refusals refusals_;
  Migration migration_;
  std::map<std::string, bool> eligibility_;
  Instant eligibility_until_;
  size_t lessons_unheeded_ = 0;
  SendingBudget budget_;
  // By the shape of a command: how many may start without a slot, since their like only slept.
  std::map<uint64_t, size_t> sleepers_to_come_;
};

}  // namespace lb::daemons
