#include "remote/client/send_manager.hpp"

#include <fcntl.h>

#include "base/paths.hpp"
#include "base/processes.hpp"

namespace lb::remote {
namespace {

constexpr wire::Milliseconds kPatience{250};
constexpr int kRoundsWhileBusy = 80;
constexpr int kRoundsForTurn = 120;

}  // namespace

wire::Query query_for(std::span<const CommandStep> steps, const std::string& this_machine) {
  const std::string directory = real_path(".").value_or("");
  std::vector<planner::Pipeline> pipelines;
  for (const CommandStep& step : steps) {
    planner::Pipeline& pipeline = pipelines.emplace_back(planner::Pipeline{{}, step.background});
    for (const std::optional<Command>& stage : step.stages) {
      pipeline.stages.push_back(stage ? std::optional(task_of(*stage, directory, this_machine))
                                      : std::nullopt);
    }
  }
  return {planner::build_graph(pipelines), "", directory};
}

wire::Message query_message(const std::string& this_machine, const wire::Query& query) {
  wire::Message message({wire::kUser, this_machine}, {wire::kSendManager, this_machine});
  wire::write_query(message, query);
  return message;
}

std::optional<wire::Message> ask_send_manager(const MachineDir& dir, const wire::Message& query) {
  if (::access(dir.hung_marker().c_str(), F_OK) == 0) return std::nullopt;
  wire::Channel channel(wire::connect_to(dir.socket("lbsm")));
  if (!channel.is_open()) return std::nullopt;
  channel.send(query, kPatience);
  for (int round = 0; round < kRoundsWhileBusy; ++round) {
    if (auto reply = channel.receive(kPatience); reply || channel.ended()) return reply;
    if (!wire::peer_is_busy(channel.fd())) break;
  }
  if (auto reply = channel.receive(wire::Milliseconds(0))) return reply;
  const Fd marker(::open(dir.hung_marker().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  return std::nullopt;
}

std::string describe_plan(const std::optional<MachineDir>& dir,
                          std::span<const CommandStep> steps) {
  const std::string machine = dir ? dir->machine() : host_name();
  const wire::Query query = query_for(steps, machine);
  if (query.graph.tasks.empty()) return "There is no external command to place.\n";
  wire::Message message = query_message(machine, query);
  message.add("PLAN");
  const auto reply = dir ? ask_send_manager(*dir, message) : std::nullopt;
  if (reply) return wire::encode(message) + wire::encode(*reply);
  return wire::encode(message) + (dir ? "The LBSM does not answer" : "There is no pool") +
         ", so all tasks would run locally.\n";
}

RunningTask::RunningTask(const MachineDir& dir, const std::string& job, size_t number,
                         planner::Task task, bool takes_turn)
    : message_(query_message(dir.machine(), {{{std::move(task)}}, job})),
      channel_(wire::connect_to(dir.socket("lbsm"))) {
  if (takes_turn) message_.add("TURN");
  message_.add("RUNS", number);
  if (!channel_.is_open() || !channel_.send(message_, wire::Milliseconds(0)) || !takes_turn) return;
  for (int round = 0; round < kRoundsForTurn && !channel_.receive(kPatience) && !channel_.ended();
       ++round) {
    const auto daemon = process_status(wire::peer_of(fd()).pid);
    if (!daemon || daemon->state == 'T') break;
  }
}

void RunningTask::report(const wire::Usage& usage) {
  message_.sections.back() = {"DONE", wire::usage_line(usage)};
  if (channel_.is_open()) channel_.send(message_, wire::Milliseconds(0));
}

}  // namespace lb::remote
