// A client's dealings with the LBSM of its machine.
#pragma once

#include "remote/client/command.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/channel.hpp"
#include "remote/wire/query.hpp"

namespace lb::remote {

wire::Query query_for(std::span<const CommandStep> steps, const std::string& this_machine);
wire::Message query_message(const std::string& this_machine, const wire::Query& query);
// No value if the LBSM is absent or hung.
std::optional<wire::Message> ask_send_manager(const MachineDir& dir, const wire::Message& query);

// The query and the reply as text, for `lbsh --plan`. The LBSM does not count these tasks.
std::string describe_plan(const std::optional<MachineDir>& dir, std::span<const CommandStep> steps);

// Tells the LBSM that this process now is, or stands for, a task on `task.machine`. It then counts
// the task until the process ends.
class RunningTask {
 public:
  // Waits only if `takes_turn`: a background task on the origin lets a burst be sent out first.
  RunningTask(const MachineDir& dir, const std::string& job, size_t number, planner::Task task,
              bool takes_turn = false);

  int fd() const { return channel_.fd(); }
  void report(const wire::Usage& usage);

 private:
  wire::Message message_;
  wire::Channel channel_;
};

}  // namespace lb::remote
