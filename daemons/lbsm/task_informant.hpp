#pragma once

#include "daemons/common/daemon.hpp"
#include "daemons/common/session.hpp"
#include "daemons/policy/costs.hpp"

namespace lb::daemons {

// lbsm's line to lbtim. No decision waits for it: lbsm gets all that lbtim knows when they meet,
// and from then on both learn the same lessons.
class TaskInformant {
 public:
  TaskInformant(const Daemon& daemon, std::function<void(CostTable)> on_costs);

  void tell(const Lesson& lesson);

 private:
  wire::Message envelope() const;
  void connect();
  void connect_later();
  void flush();

  const Daemon& daemon_;
  std::function<void(CostTable)> on_costs_;
  std::shared_ptr<Session> session_;
  std::vector<wire::Line> untold_;
  bool pausing_ = false;
  Milliseconds retry_{0};
  Timer next_attempt_;
  Timer next_flush_;
};

}  // namespace lb::daemons
