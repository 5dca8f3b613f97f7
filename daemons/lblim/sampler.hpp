#pragma once

#include <sched.h>

#include "daemons/config/load.hpp"
#include "daemons/lblim/cgroup.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/socket.hpp"

namespace lb::daemons {

// This process's affinity.
cpu_set_t usable_cpus();

// Measures this machine. In a container the machine is its cgroup, if that has a CPU quota.
// LB_CPUS and LB_MEMORY_KB in the environment narrow it to what a batch system has granted.
class Sampler {
 public:
  // Only with `dir` does it know of waiting jobs, and count foreign tasks against LB_MEMORY_KB.
  explicit Sampler(std::optional<remote::MachineDir> dir = {}) : dir_(std::move(dir)) {}

  // `busy` is the average since the last call. The indices that cost more are renewed less often.
  Load sample();

 private:
  // How fast a total grows.
  class Rate {
   public:
    double update(std::optional<double> total, wire::Clock::time_point now);

   private:
    std::optional<double> total_;
    wire::Clock::time_point time_;
  };

  void survey(wire::Clock::time_point now);
  double free_kb() const;

  std::optional<remote::MachineDir> dir_;
  Load load_{.speed = 0};
  std::optional<CpuQuota> quota_;
  double cpus_ = 1;  // before LB_CPUS
  bool limits_memory_ = false;
  double own_la1_ = 0;
  Rate use_;
  Rate stall_;
  wire::Clock::time_point memory_read_;
  wire::Clock::time_point next_survey_;
  wire::Clock::time_point next_speed_;
};

}  // namespace lb::daemons
