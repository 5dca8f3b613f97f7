#pragma once

#include "daemons/config/send_config.hpp"
#include "daemons/policy/acceptance.hpp"
#include "daemons/policy/costs.hpp"
#include "daemons/policy/ledger.hpp"

namespace lb::daemons {

// Whose query it is.
struct Asker {
  std::string user;
  // Why the acceptance hints rule a machine out for a command, or "".
  std::function<std::string(const std::string& machine, const Load&,
                            const std::vector<std::string>& words)>
      objection;
};

// The LBSM's decisions: unload, eligibility and placement. It has no sockets and no clock.
class Scheduler {
 public:
  Scheduler(std::string machine, FindProgram find_program)
      : machine_(std::move(machine)), find_program_(std::move(find_program)) {}

  void on_config(SendConfig config);
  // Of the machines that are alive, this one among them.
  void on_loads(Loads loads);
  void on_usage(const planner::Task& task, const wire::Usage& usage) { costs_.learn(task, usage); }
  std::vector<wire::Placement> on_query(const wire::Query& query, Instant now,
                                        const Asker& asker = {});
  // Its rules have changed, so its hard refusals no longer count.
  void on_new_hints(const std::string& machine);
  // The task now runs on `task.machine`, until on_end().
  void on_start(const Ledger::Ticket& ticket, const planner::Task& task, Instant now);
  void on_end(const Ledger::Ticket& ticket) { ledger_.remove(ticket); }
  void on_tick(Instant now);

  // Whether tasks are on their way to other machines, or were a moment ago.
  bool is_sending(Instant now) const;
  size_t whole_cpus() const;
  bool knows_cost(const planner::Task& task) const;
  // The other machines that could be given work.
  std::vector<std::string> candidates() const;

 private:
  // A query while it is being answered.
  struct Round {
    const wire::Query& query;
    std::vector<planner::Task> tasks;  // with `machine` filled in as they are placed
    Instant now;
    const Asker& asker;
  };

  std::string reason_to_keep(const Round& round, const planner::Task& task) const;
  bool is_eligible(const std::string& program) const;
  wire::Placement choose(const Round& round, size_t number) const;
  bool has_refused(const Round& round, size_t number, const std::string& machine) const;
  void remember_refusal(const Round& round, const wire::RefusedSend& refusal);
  static std::string shun_key(const Round& round, size_t number, const std::string& machine,
                              wire::Refusal kind);
  double cpu_seconds(const planner::Task& task) const;
  double expected_finish(const Round& round, size_t number, const std::string& machine) const;
  std::string name_of(const std::string& machine) const;

  std::string machine_;
  FindProgram find_program_;
  SendConfig config_;
  Loads loads_;
  CostTable costs_;
  Ledger ledger_;
  Instant sending_until_;
  std::map<std::string, std::chrono::seconds> pauses_;  // after the last soft refusal
  std::map<std::string, Instant> shunned_;  // what a machine has refused, and until when that holds
};

}  // namespace lb::daemons
