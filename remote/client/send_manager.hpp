// A client's dealings with the LBSM of its machine.
#pragma once

#include "base/activity.hpp"
#include "remote/client/command.hpp"
#include "remote/client/siblings.hpp"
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

// The connection of a process that will be a task, or stand in for one. The LBSM counts the task
// until that process ends.
class SendManagerLine {
 public:
  explicit SendManagerLine(const MachineDir& dir) : dir_(dir) {}

  int fd() const { return channel_.fd(); }
  void avoid(std::span<const int> descriptors) { channel_.avoid(descriptors); }

  // Returns the placements when the job may start, which may be much later. No value if it is to
  // run here since there is no LBSM; if one was lost while jobs waited, that too comes only when
  // there is room.
  std::optional<wire::Message> await_turn(const wire::Query& query, pid_t script,
                                          Siblings& siblings);
  // This process now is, or stands for, a task on `task.machine`.
  void announce(const std::string& job, size_t number, planner::Task task);
  void report(const Activity& activity);
  void report(const wire::Usage& usage, bool failed);

 private:
  std::optional<wire::Message> wait_for_grant();
  wire::Message envelope() const;
  void tell(const std::string& text);

  const MachineDir& dir_;
  wire::Channel channel_;
  std::string announcement_;
  bool announced_ = false;
};

}  // namespace lb::remote
