// Which of the waiting jobs should start now, and where.
#pragma once

#include "daemons/policy/policy.hpp"

namespace lb::daemons {

bool may_all_use(const Job& job, const Machine& machine);
// What the open tasks of a job need together.
Demand joint_demand(const Job& job);
// Whether it has a slot for that now, or will have by the time that the task arrives.
bool has_slot(const Machine& machine, const Demand& demand, Instant now);
// Until that changes by the mere passing of time.
double seconds_until_slot(const Machine& machine, Instant now);
// Memory that tasks of ours hold will be given back, and so is worth waiting for.
bool must_wait_for_memory(const Machine& machine, const Demand& demand);

// Lays out the waiting jobs, in their order, over the machines as these will come free. A machine
// that is free now gets a job only if the whole would not end sooner without it.
class Timetable {
 public:
  // `waiting_work` is of all jobs, also those that will not be offered.
  Timetable(const std::vector<const Machine*>& machines, double waiting_work, bool origin_rests,
            Instant now);

  // Where the job should start now. If it should wait, that is noted, and the result is null.
  // The machines are those for the first job, so only that one knows when none will take it.
  const Machine* offer(const Job& job, bool is_first);

 private:
  struct Row {
    const Machine* machine;
    Backlog backlog;
    std::vector<double> slots;  // the work ahead of each, as a heap with the least on top

    void add(double work);
    double finish(double work) const;
  };

  std::vector<Row> rows_;  // the origin first
  double horizon_ = 0;     // when all would end, if work could be cut at will
  double least_guess_ = 0;
  bool origin_rests_;
  Instant now_;
};

}  // namespace lb::daemons
