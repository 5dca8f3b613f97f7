// Keeps this process and its descendants within what Slurm has granted on this node. Not every
// cluster enforces that itself.
#pragma once

#include <cstdint>
#include <optional>

namespace lb::daemons {

class Grant {
 public:
  // Asks Slurm, binds the process to that many CPUs, and sets LB_CPUS and
  // LB_MEMORY_KB for the daemons.
  Grant();

  // Kills the largest process of a task if all together hold more memory than is granted.
  void enforce_memory() const;

 private:
  std::optional<uint64_t> memory_kb_;
};

// From the step's environment.
std::optional<uint64_t> slurm_number(const char* variable);

}  // namespace lb::daemons
