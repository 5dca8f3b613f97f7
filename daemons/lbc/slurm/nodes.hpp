// Getting nodes from Slurm for a pool, and giving them back.
#pragma once

#include "daemons/lbc/commands.hpp"

namespace lb::daemons {

struct Allocation {
  std::vector<std::string> nodes;  // `lbc node` runs on each
  std::string own_node;            // the one that this lbc runs on, as a part of the job
  bool is_new = false;
};

// Those of the pool's job if it has one; else, if any are asked for, those of the job around this
// process, or of a new one. Waits while the job is queued.
Allocation obtain_nodes(const std::string& pool, const SlurmOptions& options, Result& result);
// Returns when Slurm has cleared them, or says which it has not.
void release_nodes(const std::string& pool, Result& result);

}  // namespace lb::daemons
