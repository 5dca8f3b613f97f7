// lbtim, the Task Information Manager: knows what commands cost.
#include "daemons/common/server.hpp"
#include "daemons/policy/costs.hpp"

namespace lb::daemons {
namespace {

class TaskManager {
 public:
  explicit TaskManager(const Daemon& daemon)
      : server_(daemon, wire::kTaskManager, wire::kLargestQuery,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  // An estimate would tell which flags other users have given a command.
                  if (sender.uid != ::geteuid() && sender.uid != 0)
                    return server_.refuse(session, wire::kForbidden,
                                          "lbtim serves only lbsm and root");
                  session.send(answer(message));
                }) {}

 private:
  wire::Message answer(const wire::Message& message) {
    const wire::Query query = wire::read_query(message);
    const std::vector<planner::Task>& tasks = query.graph.tasks;
    if (const wire::Section* done = message.find("DONE")) {
      costs_.learn(tasks[0], wire::read_usage(done->head));
      return message.reply();
    }
    wire::Message reply = message.reply();
    wire::write_query(reply, query);
    wire::Section& info = reply.add("INFO");
    for (size_t i = 0; i < tasks.size(); ++i) {
      if (const auto estimate = costs_.estimate(tasks[i])) {
        info.add(i, estimate->exact ? "EXCT" : "APRX",
                 wire::usage_line(estimate->usage).words_from(0));
      } else {
        info.add(i, "NONE");
      }
    }
    return reply;
  }

  CostTable costs_;
  Server server_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<TaskManager>(argc, argv, {"lbtim", "Learns what commands cost."});
}
