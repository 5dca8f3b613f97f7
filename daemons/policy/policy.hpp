// The one interface behind which every placement policy sits. Policies have no clock and no
// sockets.
#pragma once

#include "daemons/policy/machines.hpp"

namespace lb::daemons {

// Tasks that start together: a command, or the stages of a pipeline.
struct Job {
  struct Task {
    Demand demand;
    const Machine* machine = nullptr;  // if it has been placed already
  };
  struct Pipe {
    size_t writer = 0;
    size_t reader = 0;
    double bytes = 0;
  };
  // A NOPL task that will run while these do.
  struct Rival {
    Demand demand;
    bool may_leave = false;
  };

  std::vector<Task> tasks;
  std::vector<Pipe> pipes;
  std::vector<Rival> rivals;
  // Whether a task may go to a machine, by the send file, the hints, earlier refusals and LB_ON.
  std::function<bool(size_t task, const Machine&)> may_use;
};

// One for each task of a job. Null means that no machine suits it, and it then runs on the origin.
using Choice = std::vector<const Machine*>;

// Tasks that wait for a slot on one machine are to wait on another; the first in line go first.
struct Transfer {
  const Machine* from = nullptr;
  const Machine* to = nullptr;
  size_t tasks = 0;
};

class Policy {
 public:
  virtual ~Policy() = default;

  // For LB_TRACE.
  virtual std::string reason() const = 0;
  virtual Choice place(const Job& job, const Machines& machines, Instant now) = 0;
  // If false, a background job is placed when it arrives, and waits for a slot on that machine. If
  // true, it waits for whichever machine should finish it first.
  virtual bool binds_late() const { return false; }
  // Asked several times a second while tasks wait.
  virtual std::vector<Transfer> rebalance(const Machines& /*machines*/, Instant /*now*/) {
    return {};
  }
};

}  // namespace lb::daemons
