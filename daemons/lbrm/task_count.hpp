#pragma once

#include <vector>

#include "base/fd.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons {

// The foreign tasks that have been accepted and have not ended: REMOTELOAD's ntasks. A keeper
// gives up its token before it reports the end, so the count is never behind what an origin knows.
class TaskCount {
 public:
  // Also counts the tasks that an earlier lbrm left running.
  explicit TaskCount(const remote::MachineDir& dir);

  // The task counts until every copy of the token is closed. Throws std::system_error.
  Fd issue_token();
  size_t count();

 private:
  std::vector<Fd> watched_;  // each becomes readable when its task has ended
  size_t prune_at_ = 0;
};

}  // namespace lb::daemons
