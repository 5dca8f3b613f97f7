#pragma once

#include "daemons/common/daemon.hpp"
#include "daemons/common/session.hpp"
#include "remote/wire/query.hpp"

namespace lb::daemons {

// lbsm's line to lbtim. No decision ever waits for it: an answer serves the next query.
class TaskInformant {
 public:
  using Learn = std::function<void(const planner::Task&, const wire::Usage&)>;

  TaskInformant(const Daemon& daemon, Learn learn) : daemon_(daemon), learn_(std::move(learn)) {}

  void ask(const planner::Task& task);
  void tell(const planner::Task& task, const wire::Usage& usage);

 private:
  wire::Message about(planner::Task task) const;
  void send(const wire::Message& message);
  void on_reply(const wire::Message& reply);

  const Daemon& daemon_;
  Learn learn_;
  std::shared_ptr<Session> session_;
  Clock::time_point next_question_;
};

}  // namespace lb::daemons
