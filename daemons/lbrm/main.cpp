// lbrm, the Receiving Manager: decides which foreign tasks run here, and gives each a keeper.
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <ctime>
#include <system_error>

#include "daemons/common/load_feed.hpp"
#include "daemons/config/config_files.hpp"
#include "daemons/lbrm/switchboard.hpp"
#include "daemons/lbrm/task_count.hpp"
#include "daemons/policy/acceptance.hpp"

namespace lb::daemons {
namespace {

using planner::PipePlan;
using remote::Admission;
using wire::Refusal;
using wire::Verdict;

int minute_of_day() {
  const time_t now = std::time(nullptr);
  tm local{};
  ::localtime_r(&now, &local);
  return local.tm_hour * 60 + local.tm_min;
}

void drop_variable(wire::TaskRequest& task, const std::string& name) {
  std::erase_if(task.environment,
                [&](const std::string& entry) { return entry.starts_with(name + '='); });
}

void set_variable(wire::TaskRequest& task, const std::string& name, const std::string& value) {
  drop_variable(task, name);
  task.environment.push_back(name + '=' + value);
}

// A little less than the origin will wait, so that it hears the reason.
Milliseconds patience_of(const wire::Message& message) {
  const wire::Section* wait = message.find("WAIT");
  return std::chrono::seconds(std::clamp(wait != nullptr ? wait->head.number<int>(0) : 10, 1, 30)) -
         Milliseconds(500);
}

class ReceiveManager {
 public:
  explicit ReceiveManager(const Daemon& daemon)
      : daemon_(daemon),
        tasks_(daemon.dir()),
        feed_(daemon.loop, daemon.dir().socket("lblim"), {wire::kReceiveManager, daemon.machine()},
              daemon.machine(), "LOCL",
              [this](const Loads& loads) {
                load_ = loads.empty() ? std::nullopt : std::optional(loads.begin()->second);
              }),
        switchboard_(daemon.loop,
                     {[this](Admission admission) { start_keeper(std::move(admission)); },
                      [this](Admission admission, const std::string& reason) {
                        refuse_all(admission, Refusal::kCompanion, reason);
                      }}),
        server_(daemon, wire::kReceiveManager, wire::kLargestRequest,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  on_message(session, sender, message);
                }) {
    // The keepers of one request are orphans by design.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    daemon.loop.on_signal(SIGCHLD, [] {
      while (::waitpid(-1, nullptr, WNOHANG) > 0) continue;
    });
    daemon.configure_with([this] {
      rules_ = load_receive_config(daemon_.config_path());
      if (!rules_.problem.empty()) log_warning(rules_.problem + "; every task is refused");
    });
  }

 private:
  void on_message(Session& session, const Sender& sender, const wire::Message& message) {
    for (const char* keyword : {"JOIN", "PIPE"}) {
      const std::string name = message.value(keyword);
      if (!name.empty()) return switchboard_.arrive(sender, name, session.detach());
    }
    Admission admission{
        {wire::kUser, sender.machine}, wire::read_request(message), wire::read_launch(message)};
    const Milliseconds patience = patience_of(message);
    admission.channels.resize(admission.request.tasks.size());
    admission.channels[0] = session.detach();

    std::vector<Verdict> verdicts = examine(sender, admission);
    const bool accepted = wire::settle(verdicts);
    open_outgoing_pipes(admission, accepted);
    if (accepted) return switchboard_.gather(sender, std::move(admission), patience);
    switchboard_.turn_away(sender, admission.request);
    answer(admission, verdicts);
  }

  std::vector<Verdict> examine(const Sender& sender, Admission& admission) {
    wire::Request& request = admission.request;
    if (!rules_.problem.empty())
      return wire::refuse_all(request, Refusal::kHard,
                              "its receive file is unusable: " + rules_.problem);
    if (sender.user != server_.owner()) {
      return wire::refuse_all(request, Refusal::kHard,
                              "this pool serves only its owner, " + server_.owner());
    }
    const Circumstances now{sender.machine,
                            sender.user,
                            request.directory ? request.directory->path : "/",
                            minute_of_day(),
                            load_,
                            [this] { return tasks_.count(); },
                            [&] { return groups_of(sender.user); },
                            own_program};
    std::vector<Verdict> verdicts;
    try {
      for (wire::TaskRequest& task : request.tasks) {
        const Decision decision = judge(rules_.config, now, task);
        verdicts.push_back({task.number, decision.refusal, decision.reason});
        admission.tokens.push_back(tasks_.issue_token());
        adapt(task, decision);
      }
    } catch (const std::system_error& error) {
      return wire::refuse_all(request, Refusal::kSoft, error.what());
    }
    return verdicts;
  }

  void adapt(wire::TaskRequest& task, const Decision& decision) const {
    drop_variable(task, "LB_ON");
    set_variable(task, "LB_MACHINE", daemon_.machine());
    if (decision.program.empty()) return;
    task.program = decision.program;
    set_variable(task, "PATH", own_search_path());
  }

  // Also after a refusal, so that the far end need not wait to learn of it.
  void open_outgoing_pipes(Admission& admission, bool accepted) const {
    for (const PipePlan& pipe : admission.request.pipes) {
      wire::Channel& channel = admission.pipes.emplace_back();
      if (pipe.kind != PipePlan::Kind::kSource) continue;
      channel = wire::Channel(wire::connect_to(daemon_.dir().socket("lbnet")));
      channel.send(remote::pipe_message(daemon_.machine(), pipe, "OPEN"), Milliseconds(0));
      if (!accepted)
        channel.send(remote::pipe_message(daemon_.machine(), pipe, "RFUS"), Milliseconds(0));
    }
  }

  void start_keeper(Admission admission) {
    for (size_t i = 0; i < admission.pipes.size(); ++i) {
      const PipePlan& pipe = admission.request.pipes[i];
      if (pipe.kind != PipePlan::Kind::kLocal && !admission.pipes[i].is_open()) {
        return refuse_all(admission, Refusal::kCompanion, remote::pipe_failure(pipe));
      }
    }
    const pid_t keeper = ::fork();
    if (keeper == 0) remote::receive_tasks(daemon_.dir(), std::move(admission));
    if (keeper < 0)
      refuse_all(admission, Refusal::kSoft, std::string("it cannot fork: ") + std::strerror(errno));
  }

  void refuse_all(Admission& admission, Refusal kind, const std::string& reason) {
    answer(admission, wire::refuse_all(admission.request, kind, reason));
  }

  void answer(Admission& admission, std::span<const Verdict> verdicts) {
    wire::Message reply(server_.address(), admission.origin);
    wire::write_verdicts(reply, verdicts);
    admission.channels[0].send(reply, Milliseconds(0));
  }

  const Daemon& daemon_;
  Loaded<ReceiveConfig> rules_;
  TaskCount tasks_;
  std::optional<Load> load_;
  LoadFeed feed_;
  Switchboard switchboard_;
  Server server_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<ReceiveManager>(
      argc, argv, {"lbrm", "Decides which foreign tasks run on this machine.", kReceiveFile});
}
