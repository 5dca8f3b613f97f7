#pragma once

#include "daemons/policy/machine.hpp"

namespace lb::daemons {

// Sending short jobs can take most of a small origin's CPU time, and a machine that is not supplied
// loses more than the origin could gain. So the shell's forks and the origin's own tasks give way.
class SendingBudget {
 public:
  // The CPU time of a stand-in.
  void note_cost(std::chrono::microseconds used, Instant now);
  void note_job(Instant now) { last_job_ = now; }
  // How long a loop should take over each further background job.
  std::chrono::milliseconds pause_between_jobs(const Machine& origin, size_t waiting,
                                               Instant now) const;
  // Whether the origin, which is the first of the hosts, should leave its free slot empty.
  bool must_origin_rest(const std::vector<const Machine*>& hosts, const Demand& demand,
                        size_t waiting, Instant now) const;

 private:
  double seconds_ = 0.002;  // for each task
  Instant last_note_;
  Instant last_job_;
};

}  // namespace lb::daemons
