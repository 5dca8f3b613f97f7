#pragma once

#include "daemons/config/load.hpp"
#include "remote/wire/socket.hpp"

namespace lb::daemons {

// Measures this machine. In a container the machine is its cgroup, if that has a CPU quota.
class Sampler {
 public:
  Sampler();

  // `busy` is the average since the last call.
  Load sample();

 private:
  struct Quota {
    double cpus = 0;
    std::string usage_file;
  };

  static std::optional<Quota> find_quota();
  std::optional<double> cpu_seconds_used() const;

  std::optional<Quota> quota_;
  std::optional<double> last_used_;
  wire::Clock::time_point last_time_;
};

}  // namespace lb::daemons
