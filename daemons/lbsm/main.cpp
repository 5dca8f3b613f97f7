// lbsm, the Sending Manager: decides where and when commands run.
#include <cmath>
#include <random>

#include "daemons/common/load_feed.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/lbsm/clientele.hpp"
#include "daemons/lbsm/hint_book.hpp"
#include "daemons/lbsm/link_prober.hpp"
#include "daemons/lbsm/publisher.hpp"
#include "daemons/lbsm/task_informant.hpp"

namespace lb::daemons {
namespace {

// A task that waits keeps its connection.
constexpr size_t kMostWaitingPerUser = 16384;

class SendManager {
 public:
  explicit SendManager(const Daemon& daemon)
      : daemon_(daemon),
        prober_(daemon, [this] { return scheduler_.candidates(); }),
        scheduler_(daemon.machine(), own_program),
        hints_(daemon, [this](const std::string& machine) { scheduler_.on_new_hints(machine); }),
        publisher_(daemon),
        informant_(daemon, [this](CostTable costs) { scheduler_.on_costs(std::move(costs)); }),
        clientele_(daemon.loop, scheduler_,
                   {[this](const Lesson& lesson) { informant_.tell(lesson); },
                    [this](uint32_t hash, uint64_t bytes) { publisher_.note_brief(hash, bytes); },
                    [this] {
                      admit();
                      plan_tick();
                    }}),
        loads_(daemon.loop, daemon.dir().socket("lblim"), {wire::kSendManager, daemon.machine()},
               daemon.machine(), "ALLx", [this](Loads loads) { on_loads(std::move(loads)); }),
        server_(daemon, wire::kSendManager, wire::kLargestQuery,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  on_message(session, sender, message);
                  last_message_ = Clock::now();
                  plan_tick();
                }),
        tick_(daemon.loop) {
    server_.allow_connections(kMostWaitingPerUser);
    server_.on_hangup([this](Session& session) { clientele_.on_hangup(session); });
    daemon.configure_with([this] { configure(); });
    tick();
  }

 private:
  void configure() {
    const auto [config, problem, path, text] = daemon_.send_config();
    problem.empty() ? log_info("read " + path)
                    : log_warning(problem + "; every command stays on this machine");
    publisher_.set_eligible(config.eligible);
    update_period_ = config.update_period;
    scheduler_.on_config(config, Clock::now());
    prober_.configure(config);
    scheduler_.set_policy(published_policy(config, prober_.links()), Clock::now());
    refresh_hints();
  }

  void refresh_hints() {
    hints_.start_over(update_period_);
    for (const std::string& machine : scheduler_.candidates()) scheduler_.on_new_hints(machine);
    hints_.follow(scheduler_.candidates());
  }

  void on_loads(Loads loads) {
    scheduler_.on_loads(std::move(loads), Clock::now());
    hints_.follow(scheduler_.candidates());
    admit();
  }

  // An idle lbsm hardly ever wakes.
  void tick() {
    const auto now = Clock::now();
    if (now >= next_chores_) {
      next_chores_ = now + Milliseconds(500);
      ::unlink(daemon_.dir().hung_marker().c_str());
      hints_.follow(scheduler_.candidates());
    }
    clientele_.pass_over_stopped();
    scheduler_.on_tick(now);
    next_tick_ = Clock::time_point::max();
    admit();
    plan_tick();
  }

  void plan_tick() {
    constexpr Milliseconds kSecond{1000};
    const auto now = Clock::now();
    const Milliseconds pause = scheduler_.waiting() > 0 ? scheduler_.time_to_next_tick(now)
                               : now - last_message_ < 10 * kSecond ? kSecond
                                                                    : 10 * kSecond;
    if (now + pause + Scheduler::kTick / 2 >= next_tick_) return;
    next_tick_ = now + pause;
    tick_.after(pause, [this] { tick(); });
  }

  void admit() {
    for (const Grant& grant : scheduler_.admit(Clock::now())) {
      note_chosen(grant.placements);
      clientele_.on_grant(grant);
    }
    publisher_.set_queue(scheduler_.waiting(),
                         scheduler_.budget().time_to_send(scheduler_.machines().origin()));
  }

  void note_chosen(std::span<const wire::Placement> placements) {
    for (const wire::Placement& placement : placements) {
      if (!placement.machine.empty()) hints_.on_use(placement.machine);
    }
  }

  bool is_draining(const std::string& machine) {
    if (machine != daemon_.machine()) return hints_.is_closed(machine);
    return ::access(drain_marker(daemon_.dir()).c_str(), F_OK) == 0;
  }

  void on_message(Session& session, const Sender& sender, const wire::Message& message) {
    wire::Message reply = message.reply();
    if (const wire::Section* busy = message.find("BUSY")) {
      clientele_.on_activity(session, {busy->head.flag(0), busy->head.number<uint64_t>(1),
                                       busy->head.number<uint64_t>(2)});
    } else if (const wire::Section* done = message.find("DONE")) {
      scheduler_.budget().note_cost(std::chrono::microseconds(done->head.number<uint32_t>(3)));
      clientele_.on_done(
          session, {wire::read_usage(done->head), 0, done->head.size() > 4 && done->head.flag(4)});
    } else if (message.find("STAT") != nullptr) {
      reply.add("STAT", scheduler_.candidates());
      reply.add("QUEU", scheduler_.waiting());
      session.send(reply);
    } else if (message.find("HINT") != nullptr) {
      if (sender.uid != 0 && sender.uid != ::geteuid()) throw wire::Error("HINT is for lbc to say");
      refresh_hints();
      session.send(reply);
    } else {
      on_tasks(session, sender, message, std::move(reply));
    }
  }

  void on_tasks(Session& session, const Sender& sender, const wire::Message& message,
                wire::Message reply) {
    wire::Query query = wire::read_query(message);
    if (query.job.empty()) query.job = "#" + std::to_string(++nameless_jobs_);
    // No user can name another's job or script.
    const std::string job = query.job = sender.user + ':' + query.job;
    const auto now = Clock::now();
    if (const wire::Section* runs = message.find("RUNS")) {
      const Clock::time_point started(std::chrono::nanoseconds(runs->head.number<int64_t>(1)));
      return clientele_.on_start(session, sender.pid, {job, runs->head.number<size_t>(0)},
                                 query.graph.tasks[0], std::clamp(started, {}, now));
    }
    if (clientele_.is_waiting(job)) throw wire::Error("a job of that name is waiting");
    for (const wire::RefusedSend& refusal : query.refusals) {
      if (refusal.kind == wire::Refusal::kHard)
        hints_.on_hard_refusal(refusal.machine, sender.user);
    }
    Asker asker{sender.user, [this, user = sender.user](const std::string& machine,
                                                        const Load& load, const auto& words) {
                  return hints_.objection(machine, load, user, words);
                }};
    if (message.find("MOVE") != nullptr) {
      const auto advice = scheduler_.on_checkpoint(
          std::move(query), wire::read_checkpoint(message),
          [this](const std::string& machine) { return is_draining(machine); }, now,
          std::uniform_real_distribution()(chance_), std::move(asker));
      if (advice) wire::write_move_advice(reply, *advice);
    } else if (message.find("QUEU") != nullptr) {
      clientele_.on_waiting(session, job, reply);
      const std::string script = sender.user + ':' + message.value("QUEU");
      if (auto placements = scheduler_.on_wait(std::move(query), script, now, std::move(asker)))
        clientele_.on_grant({job, std::move(*placements)});
      admit();
      if (!clientele_.is_waiting(job)) return;
      reply.add("WAIT", std::lround(std::ceil(scheduler_.machines().origin().load().ncpus)));
    } else {
      const auto placements = scheduler_.on_query(std::move(query), now, std::move(asker));
      if (message.find("PLAN") != nullptr) scheduler_.on_withdrawal(job, now);
      note_chosen(placements);
      wire::write_placements(reply, placements);
    }
    session.send(reply);
  }

  const Daemon& daemon_;
  LinkProber prober_;
  Scheduler scheduler_;
  HintBook hints_;
  Publisher publisher_;
  TaskInformant informant_;
  Clientele clientele_;
  LoadFeed loads_;
  std::chrono::seconds update_period_{0};
  uint64_t nameless_jobs_ = 0;
  std::minstd_rand chance_{std::random_device()()};
  Server server_;
  Timer tick_;
  Clock::time_point next_tick_;
  Clock::time_point last_message_;
  Clock::time_point next_chores_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<SendManager>(argc, argv,
                                 {"lbsm", "Decides where this machine's commands run.", kSendFile});
}
