// lbtim, the Task Information Manager: knows what commands cost.
#include "daemons/common/server.hpp"
#include "daemons/lbtim/memory.hpp"

namespace lb::daemons {
namespace {

class TaskManager {
 public:
  explicit TaskManager(const Daemon& daemon)
      : daemon_(daemon),
        memory_(daemon, costs_),
        server_(daemon, wire::kTaskManager, wire::kLargestQuery,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  // An estimate would tell which flags other users have given a command.
                  if (sender.uid != ::geteuid() && sender.uid != 0)
                    return server_.refuse(session, wire::kForbidden,
                                          "lbtim serves only lbsm and root");
                  on_message(session, message);
                }) {
    daemon.configure_with([this] { configure(); });
  }

 private:
  void configure() {
    const Loaded<TaskConfig> loaded = machine_task_config(daemon_.dir());
    if (!loaded.problem.empty()) return log_warning(loaded.problem);
    costs_.forget_given();
    for (const TaskConfig::Known& known : loaded.config.tasks)
      costs_.give(Profile(known.task), known.usage);
    if (const auto watcher = watcher_.lock()) tell_all(*watcher);
  }

  void on_message(Session& session, const wire::Message& message) {
    for (const wire::Line& line : message.lines("LERN")) learn(read_lesson(line));
    if (message.find("WTCH") != nullptr) {
      watcher_ = session.weak_from_this();
      tell_all(session);
    } else if (message.find("LERN") == nullptr) {
      session.send(answer(message));
    }
    if (!message.lines("LERN").empty() || message.find("DONE") != nullptr) memory_.on_change();
  }

  void learn(const Lesson& lesson) { costs_.learn(lesson.profile, lesson.usage); }

  void tell_all(Session& session) const {
    wire::Message all(server_.address(), {wire::kSendManager, daemon_.machine()});
    costs_.write_learnt(all);
    costs_.write_given(all);
    session.send(all);
  }

  wire::Message answer(const wire::Message& message) {
    const wire::Query query = wire::read_query(message);
    const std::vector<planner::Task>& tasks = query.graph.tasks;
    wire::Message reply = message.reply();
    if (const wire::Section* done = message.find("DONE")) {
      learn({Profile(tasks[0]), wire::read_usage(done->head)});
      if (const auto watcher = watcher_.lock()) tell_all(*watcher);
      return reply;
    }
    wire::write_query(reply, query);
    wire::Section& info = reply.add("INFO");
    for (size_t i = 0; i < tasks.size(); ++i) {
      if (const auto estimate = costs_.estimate(Profile(tasks[i]))) {
        info.add(i, estimate->exact ? "EXCT" : "APRX",
                 wire::usage_line(estimate->usage).words_from(0));
      } else {
        info.add(i, "NONE");
      }
    }
    return reply;
  }

  const Daemon& daemon_;
  CostTable costs_;
  Memory memory_;
  std::weak_ptr<Session> watcher_;
  Server server_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<TaskManager>(argc, argv, {"lbtim", "Learns what commands cost."});
}
