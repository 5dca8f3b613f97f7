// lbsm, the Sending Manager: decides where commands run.
#include <system_error>

#include "base/paths.hpp"
#include "base/processes.hpp"
#include "daemons/common/load_feed.hpp"
#include "daemons/common/server.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbsm/hint_book.hpp"
#include "daemons/lbsm/task_informant.hpp"
#include "daemons/policy/scheduler.hpp"
#include "daemons/policy/turnstile.hpp"

namespace lb::daemons {
namespace {

class SendManager {
 public:
  explicit SendManager(const Daemon& daemon)
      : daemon_(daemon),
        scheduler_(daemon.machine(), own_program),
        hints_(daemon, [this](const std::string& machine) { scheduler_.on_new_hints(machine); }),
        informant_(daemon, [this](const auto& task,
                                  const auto& usage) { scheduler_.on_usage(task, usage); }),
        loads_(daemon.loop, daemon.dir().socket("lblim"), {wire::kSendManager, daemon.machine()},
               daemon.machine(), "ALLx",
               [this](Loads loads) {
                 scheduler_.on_loads(std::move(loads));
                 hints_.follow(scheduler_.candidates());
               }),
        server_(daemon, wire::kSendManager, wire::kLargestQuery,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  on_message(session, sender, message);
                }),
        tick_(daemon.loop),
        next_admission_(daemon.loop) {
    daemon.configure_with([this] { configure(); });
    tick_.every(kReportPeriod, [this] { tick(); });
    tick();
  }

  SendManager(const SendManager&) = delete;
  SendManager& operator=(const SendManager&) = delete;
  ~SendManager() { ::unlink(daemon_.dir().eligible_list().c_str()); }

 private:
  void configure() {
    const auto [config, problem, path, text] = daemon_.send_config();
    problem.empty() ? log_info("read " + path)
                    : log_warning(problem + "; every command stays on this machine");
    std::string list(remote::kEligibleListHeader);
    for (const Name& name : config.eligible) (list += base_name(name.text)) += '\n';
    try {
      install_file(daemon_.dir().eligible_list(), list, daemon_.dir().is_site() ? 0644 : 0600);
    } catch (const std::system_error& error) {
      log_warning(error.what());
    }
    update_period_ = config.update_period;
    scheduler_.on_config(config);
    refresh_hints();
  }

  void refresh_hints() {
    hints_.start_over(update_period_);
    for (const std::string& machine : scheduler_.candidates()) scheduler_.on_new_hints(machine);
    hints_.follow(scheduler_.candidates());
  }

  void tick() {
    ::unlink(daemon_.dir().hung_marker().c_str());
    scheduler_.on_tick(Clock::now());
    hints_.follow(scheduler_.candidates());
  }

  // No user can name another's job.
  static std::string job_of(const Sender& sender, const std::string& name) {
    return sender.user + ':' + name;
  }

  void on_message(Session& session, const Sender& sender, const wire::Message& message) {
    const wire::Message reply = answer(sender, message);
    if (message.find("TURN") == nullptr) return session.send(reply);
    const Ledger::Ticket ticket{job_of(sender, message.value("JOBx")),
                                message.require("RUNS").head.number<size_t>(0)};
    if (!followed_.contains(ticket)) return session.send(reply);
    turnstile_.arrive(ticket, [waiter = session.weak_from_this(), reply] {
      if (const auto still_there = waiter.lock()) still_there->send(reply);
    });
    admit();
  }

  void admit() {
    turnstile_.admit(scheduler_.whole_cpus(), scheduler_.is_sending(Clock::now()));
    if (turnstile_.has_waiting()) next_admission_.after(Milliseconds(20), [this] { admit(); });
  }

  wire::Message answer(const Sender& sender, const wire::Message& message) {
    wire::Message reply = message.reply();
    if (message.find("STAT") != nullptr) {
      reply.add("STAT", scheduler_.candidates());
      return reply;
    }
    if (message.find("HINT") != nullptr) {
      if (sender.uid != 0 && sender.uid != ::geteuid()) throw wire::Error("HINT is for lbc to say");
      refresh_hints();
      return reply;
    }
    wire::Query query = wire::read_query(message);
    if (query.job.empty()) query.job = "#" + std::to_string(++nameless_jobs_);
    query.job = job_of(sender, query.job);
    const planner::Task& first = query.graph.tasks[0];
    if (const wire::Section* runs = message.find("RUNS")) {
      follow({query.job, runs->head.number<size_t>(0)}, first, sender.pid);
    } else if (const wire::Section* done = message.find("DONE")) {
      const wire::Usage usage = wire::read_usage(done->head);
      scheduler_.on_usage(first, usage);
      informant_.tell(first, usage);
    } else {
      wire::write_placements(reply, place(sender.user, query, message.find("PLAN") != nullptr));
    }
    return reply;
  }

  std::vector<wire::Placement> place(const std::string& user, const wire::Query& query,
                                     bool only_planning) {
    const std::vector<planner::Task>& tasks = query.graph.tasks;
    for (const wire::RefusedSend& refusal : query.refusals) {
      if (refusal.kind == wire::Refusal::kHard) hints_.on_hard_refusal(refusal.machine, user);
    }
    const Asker asker{user, [&](const std::string& machine, const Load& load, const auto& words) {
                        return hints_.objection(machine, load, user, words);
                      }};
    const auto placements = scheduler_.on_query(query, Clock::now(), asker);
    for (size_t i = 0; only_planning && i < tasks.size(); ++i) scheduler_.on_end({query.job, i});
    for (const wire::Placement& placed : placements) {
      if (placed.counted && !scheduler_.knows_cost(tasks[placed.task]))
        informant_.ask(tasks[placed.task]);
    }
    return placements;
  }

  // The sender is the task itself or its stand-in, so the task ends when that process does.
  void follow(const Ledger::Ticket& ticket, const planner::Task& task, pid_t pid) {
    followed_.erase(ticket);
    Fd process = open_process(pid);
    if (!process) return scheduler_.on_end(ticket);
    scheduler_.on_start(ticket, task, Clock::now());
    const auto on_end = [this, ticket] {
      scheduler_.on_end(ticket);
      turnstile_.leave(ticket);
      admit();
      followed_.erase(ticket);
    };
    followed_.try_emplace(ticket, daemon_.loop, std::move(process), on_end)
        .first->second.await_input();
  }

  const Daemon& daemon_;
  Scheduler scheduler_;
  Turnstile turnstile_;
  HintBook hints_;
  TaskInformant informant_;
  LoadFeed loads_;
  std::map<Ledger::Ticket, Watch> followed_;
  std::chrono::seconds update_period_{0};
  uint64_t nameless_jobs_ = 0;
  Server server_;
  Timer tick_;
  Timer next_admission_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<SendManager>(argc, argv,
                                 {"lbsm", "Decides where this machine's commands run.", kSendFile});
}
