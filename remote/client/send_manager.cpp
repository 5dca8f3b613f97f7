#include "remote/client/send_manager.hpp"

#include <fcntl.h>
#include <poll.h>

#include <ctime>
#include <utility>

#include "base/paths.hpp"
#include "base/processes.hpp"
#include "remote/client/gate.hpp"
#include "remote/stand_in/whereabouts.hpp"

namespace lb::remote {
namespace {

constexpr wire::Milliseconds kPatience{250};
constexpr int kRoundsWhileBusy = 80;

// On `channel`, which is opened if need be.
std::optional<wire::Message> ask(const MachineDir& dir, wire::Channel& channel,
                                 const wire::Message& query) {
  if (::access(dir.hung_marker().c_str(), F_OK) == 0) return std::nullopt;
  if (!channel.is_open()) channel = wire::Channel(wire::connect_to(dir.socket("lbsm"), kPatience));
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

bool is_there(const MachineDir& dir) {
  wire::Message question({wire::kUser, dir.machine()}, {wire::kSendManager, dir.machine()});
  question.add("STAT");
  const auto reply = ask_send_manager(dir, question);
  return reply && reply->find("STAT") != nullptr;
}

}  // namespace

wire::Query query_for(std::span<const CommandStep> steps, const std::string& this_machine) {
  const std::string directory = real_path(".").value_or("");
  std::vector<planner::Pipeline> pipelines;
  for (const CommandStep& step : steps) {
    planner::Pipeline& pipeline = pipelines.emplace_back(planner::Pipeline{{}, step.background});
    // Only a lone command is placed after its redirections.
    const bool is_lone = pipelines.size() == 1 && step.stages.size() == 1;
    for (const std::optional<Command>& stage : step.stages) {
      pipeline.stages.push_back(
          stage ? std::optional(task_of(*stage, directory, this_machine, is_lone)) : std::nullopt);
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
  wire::Channel channel;
  return ask(dir, channel, query);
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

wire::Message SendManagerLine::envelope() const {
  return {{wire::kUser, dir_.machine()}, {wire::kSendManager, dir_.machine()}};
}

std::optional<wire::Message> SendManagerLine::await_turn(const wire::Query& query, pid_t script,
                                                         Siblings& siblings) {
  wire::Message message = query_message(dir_.machine(), query);
  message.add("QUEU", script);
  std::optional<WaitingMark> mark;
  while (true) {
    auto reply = ask(dir_, channel_, message);
    while (reply && reply->find("AGAN") != nullptr) reply = channel_.receive();
    if (reply && reply->find("WAIT") != nullptr) {
      if (!mark) mark.emplace();
      siblings.slots = to_number<uint16_t>(reply->value("WAIT")).value_or(1);
      reply = wait_for_grant();
    }
    // The turn has been taken back, since this process was stopped when it came.
    if (reply && channel_.receive(wire::Milliseconds(0))) continue;
    const wire::Section* error = reply ? reply->find("EROR") : nullptr;
    if (reply && error == nullptr) return reply;
    channel_ = {};
    // One that has too many connections is as good as lost.
    const bool is_full = error != nullptr && error->head.word(0) == wire::kUnreached;
    if (!mark && (is_full || (error == nullptr && siblings.have_queue(1)))) mark.emplace();
    const size_t slots = std::max<size_t>(siblings.slots, 1);
    if (!mark || wait_at_gate(dir_, slots, [&] { return is_there(dir_); })) return std::nullopt;
    if (error != nullptr) ::poll(nullptr, 0, kPatience.count());
  }
}

// Thousands may be waiting, so each seldom checks that the LBSM is not hung.
std::optional<wire::Message> SendManagerLine::wait_for_grant() {
  constexpr std::chrono::seconds kLongestPatience{60};
  for (std::chrono::seconds patience{5};; patience = std::min(2 * patience, kLongestPatience)) {
    if (auto reply = channel_.receive(patience); reply || channel_.ended()) return reply;
    const auto daemon = process_status(wire::peer_of(fd()).pid);
    const bool is_suspect = patience == kLongestPatience || (daemon && daemon->state == 'T');
    if (is_suspect && !is_there(dir_)) return std::nullopt;
  }
}

void SendManagerLine::announce(const std::string& job, size_t number, planner::Task task) {
  const bool is_local = task.machine == wire::kLocal;
  wire::Message message = query_message(dir_.machine(), {{{std::move(task)}}, job});
  message.add("RUNS", number, wire::Clock::now().time_since_epoch() / std::chrono::nanoseconds(1));
  announcement_ = wire::encode(message);
  // The line on which a remote task has waited holds its slot, so the news can go with the first
  // report.
  if (!channel_.is_open() || is_local) tell("");
}

void SendManagerLine::report(const Activity& activity) {
  wire::Message message = envelope();
  message.add("BUSY", activity.awake, activity.cpu_us, activity.memory_kb);
  tell(wire::encode(message));
}

void SendManagerLine::report(const wire::Usage& usage, bool failed) {
  wire::Message message = envelope();
  message.add("DONE", wire::usage_line(usage).words_from(0),
              std::min<clock_t>(std::clock(), CLOCKS_PER_SEC), failed);
  tell(wire::encode(message));
  channel_ = {};
}

// An LBSM that has restarted hears of the task anew.
void SendManagerLine::tell(const std::string& text) {
  const auto send = [&] {
    const std::string whole = (std::exchange(announced_, true) ? "" : announcement_) + text;
    return channel_.is_open() && wire::send_some(fd(), whole) == std::ssize(whole);
  };
  if (send()) return;
  channel_ = wire::Channel(wire::connect_to(dir_.socket("lbsm")));
  announced_ = false;
  if (!send()) channel_ = {};
}

}  // namespace lb::remote
