#pragma once

#include "daemons/policy/machine.hpp"

namespace lb::daemons {

// Sending short jobs can take most of a small origin's CPU time, and a machine that is not supplied
// loses more than the origin could gain. So the shell's forks and the origin's own tasks give way.
class SendingBudget {
 public:
  // The CPU time of a stand-in.
  void note_cost(std::chrono::microseconds used);
  void note_job(Instant now);
  // For how long one job keeps the whole origin busy; 0 if that has CPUs to spare.
  std::chrono::milliseconds time_to_send(const Machine& origin) const;
  // Whether the origin, which is the first of the hosts, should leave its free slot empty.
  bool must_origin_rest(const std::vector<const Machine*>& hosts, const Demand& demand,
                        size_t waiting, Instant now) const;

 private:
  double seconds_ = 0.002;  // for each task
  Instant last_job_;
  Instant burst_began_;
};

}  // namespace lb::daemons
