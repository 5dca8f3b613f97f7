// lbrm, the Receiving Manager: decides which foreign tasks run here, and gives each a keeper.
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>
#include <system_error>

#include "base/paths.hpp"
#include "base/processes.hpp"
#include "daemons/lbrm/adaptation.hpp"
#include "daemons/lbrm/examiner.hpp"
#include "daemons/lbrm/spare_keepers.hpp"
#include "daemons/lbrm/switchboard.hpp"

namespace lb::daemons {
namespace {

using planner::PipePlan;
using remote::Admission;
using wire::Refusal;
using wire::Verdict;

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
        tasks_(daemon.loop, daemon.dir()),
        examiner_(daemon, tasks_),
        spare_keepers_(daemon.loop),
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
    daemon.loop.on_signal(SIGCHLD, [this] { reap_children(); });
    daemon.configure_with([this] {
      examiner_.configure();
      spare_keepers_.dismiss_all();
    });
  }

 private:
  // A keeper that is killed takes its task along, but not the task's children.
  void reap_children() {
    for (siginfo_t child{};
         ::waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0 && child.si_pid != 0;
         child = {}) {
      const auto killed = child.si_code != CLD_EXITED ? process_status(child.si_pid) : std::nullopt;
      if (killed && killed->name == remote::kKeeperName) kill_session(child.si_pid);
      ::waitpid(child.si_pid, nullptr, 0);
      tasks_.on_child_end(child.si_pid, child.si_code == CLD_EXITED && child.si_status == 0);
    }
  }

  void on_message(Session& session, const Sender& sender, const wire::Message& message) {
    for (const char* keyword : {"JOIN", "PIPE"}) {
      const std::string name = message.value(keyword);
      if (!name.empty()) return switchboard_.arrive(sender, name, session.detach());
    }
    wire::Message reply = message.reply();
    if (message.find("TEST") != nullptr) {
      examiner_.answer_test(sender, message, reply);
    } else if (message.find("HINT") != nullptr) {
      examiner_.answer_hints(sender, message, reply);
    } else if (message.find("STAT") != nullptr) {
      report_status(reply);
    } else if (message.find("LIST") != nullptr) {
      list_tasks(sender, reply);
    } else {
      return on_request(session, sender, message);
    }
    // The sender's lbnet has checked only this message against its send file.
    session.send_last(reply);
  }

  void report_status(wire::Message& reply) {
    wire::Section& status = reply.add("STAT", tasks_.count(), examiner_.is_drained(), refusals_);
    if (const auto problem = examiner_.problem()) status.add(*problem);
    if (!tasks_.problem().empty()) status.add(tasks_.problem());
  }

  void list_tasks(const Sender& sender, wire::Message& reply) const {
    wire::Section& list = reply.add("LIST", examiner_.is_drained());
    for (const TaskRecord& task : tasks_.running()) {
      const auto age = std::chrono::system_clock::now().time_since_epoch() -
                       std::chrono::microseconds(task.start_us);
      // On another machine the same name may be another person's.
      const bool own = task.user == sender.user &&
                       (task.origin == sender.machine ||
                        (sender.machine == daemon_.machine() && task.account == task.user));
      const bool shown = own || sender.uid == 0 || !daemon_.dir().is_site();
      list.add(std::max<int64_t>(age / std::chrono::seconds(1), 0), task.user, task.origin,
               shown ? task.command : base_name(task.command),
               std::span(task.arguments).first(shown ? task.arguments.size() : 0));
    }
  }

  void on_request(Session& session, const Sender& sender, const wire::Message& message) {
    Admission admission{
        {wire::kUser, sender.machine}, wire::read_request(message), wire::read_launch(message)};
    const Milliseconds patience = patience_of(message);
    admission.user = sender.user;
    admission.channels.resize(admission.request.tasks.size());
    admission.channels[0] = session.detach();

    std::vector<Verdict> verdicts = examine(sender, admission);
    const bool accepted = wire::settle(verdicts);
    open_outgoing_pipes(sender, admission, accepted);
    if (accepted) return switchboard_.gather(sender, std::move(admission), patience);
    switchboard_.turn_away(sender, admission.request);
    answer(admission, verdicts);
  }

  std::vector<Verdict> examine(const Sender& sender, Admission& admission) {
    std::vector<Verdict> verdicts;
    try {
      for (wire::TaskRequest& task : admission.request.tasks) {
        const Decision decision = examiner_.decide(sender, admission.request, task);
        verdicts.push_back(
            {task.number, decision.refusal, decision.refusal ? decision.reason() : ""});
        if (decision.refusal) {
          log_refusal(sender, verdicts.back());
          continue;
        }
        adapt(task, decision, daemon_.machine());
        admission.account = decision.shared_account.empty() ? sender.user : decision.shared_account;
        admission.tokens.push_back(
            tasks_.enter({.receiver = daemon_.machine(),
                          .origin = sender.machine,
                          .user = sender.user,
                          .account = admission.account,
                          .command = task.program,
                          .arguments = {task.argv.begin() + 1, task.argv.end()}}));
      }
    } catch (const std::system_error& error) {
      return wire::refuse_all(admission.request, Refusal::kSoft, error.what());
    }
    return verdicts;
  }

  // Nobody must be able to fill the log.
  void log_refusal(const Sender& sender, const Verdict& verdict) {
    constexpr int kMostPerMinute = 100;
    ++refusals_;
    if (Clock::now() >= minute_ends_) {
      minute_ends_ = Clock::now() + std::chrono::minutes(1);
      logged_ = 0;
    }
    if (++logged_ > kMostPerMinute) return;
    log_info("refused " + sender.user + '@' + sender.machine + ", " +
             std::string(wire::kRefusalNames[static_cast<size_t>(*verdict.refusal)]) + ": " +
             verdict.reason);
  }

  // Also after a refusal, so that the far end need not wait to learn of it.
  void open_outgoing_pipes(const Sender& sender, Admission& admission, bool accepted) const {
    for (const PipePlan& pipe : admission.request.pipes) {
      wire::Channel& channel = admission.pipes.emplace_back();
      if (pipe.kind != PipePlan::Kind::kSource) continue;
      channel = wire::Channel(wire::connect_to(daemon_.dir().socket("lbnet")));
      wire::Message opening = remote::pipe_message(daemon_.machine(), pipe, "OPEN");
      opening.add("FORx", sender.user);
      channel.send(opening, Milliseconds(0));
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
    if (spare_keepers_.hand_over(admission)) return;
    Fd line = spare_keepers_.new_line(admission);
    const pid_t keeper = ::fork();
    if (keeper == 0) {
      if (daemon_.dir().is_site()) become_account(admission);
      remote::receive_tasks(daemon_.dir(), std::move(admission), std::move(line));
    }
    if (keeper < 0)
      refuse_all(admission, Refusal::kSoft, std::string("it cannot fork: ") + std::strerror(errno));
  }

  void become_account(Admission& admission) {
    const auto account = find_account(admission.account);
    if (account && become(*account)) return;
    refuse_all(admission, Refusal::kSoft, "it cannot become " + in_quotes(admission.account));
    ::_exit(1);
  }

  void refuse_all(Admission& admission, Refusal kind, const std::string& reason) {
    answer(admission, wire::refuse_all(admission.request, kind, reason));
  }

  void answer(Admission& admission, std::span<const Verdict> verdicts) {
    admission.tokens.clear();
    wire::Message reply(server_.address(), admission.origin);
    wire::write_verdicts(reply, verdicts);
    admission.channels[0].send(reply, Milliseconds(0));
  }

  const Daemon& daemon_;
  TaskRegister tasks_;
  Examiner examiner_;
  SpareKeepers spare_keepers_;
  Switchboard switchboard_;
  Server server_;
  uint64_t refusals_ = 0;
  uint64_t logged_ = 0;
  Clock::time_point minute_ends_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<ReceiveManager>(
      argc, argv, {"lbrm", "Decides which foreign tasks run on this machine.", kReceiveFile});
}
