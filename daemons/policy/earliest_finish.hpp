#pragma once

#include "daemons/policy/policy.hpp"

namespace lb::daemons {

// The seconds that it costs to send a job's tasks to these machines, and its bytes between them.
double carriage_seconds(const Job& job, const Choice& choice);
// What it costs to be short of memory there, as a factor on the time.
double memory_penalty(const Machine& machine, double peak_kb);

// The default policy: the job should end as soon as it can, if it starts now.
class EarliestFinish final : public Policy {
 public:
  std::string reason() const override { return "earliest expected finish"; }
  Choice place(const Job& job, const Machines& machines, Instant now) override;
  bool binds_late() const override { return true; }
};

}  // namespace lb::daemons
