// lblim, the Load Information Manager: knows the load of this machine and of those it may use.
#include <utility>

#include "base/activity.hpp"
#include "base/processes.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/common/server.hpp"
#include "daemons/config/local_names.hpp"
#include "daemons/lblim/news.hpp"
#include "daemons/lblim/pool_view.hpp"
#include "daemons/lblim/sampler.hpp"

namespace lb::daemons {
namespace {

using std::chrono::seconds;

// An idle pool must cost next to nothing, so everything slows down while nothing happens.
constexpr Milliseconds kSamplePeriod{250};
constexpr Milliseconds kIdleSamplePeriod{1000};
constexpr seconds kLivelyFor{3};
constexpr seconds kRosterPeriod{2};
constexpr Milliseconds kGatheringNews{10};

// Its keepers are the children of its lbrm.
bool has_task_awake(const remote::MachineDir& dir) {
  const auto lbrm = running_daemon(dir, "lbrm");
  return lbrm && std::ranges::any_of(children_of(*lbrm),
                                     [](pid_t keeper) { return activity_of(keeper).awake; });
}

class LoadManager {
 public:
  explicit LoadManager(const Daemon& daemon)
      : daemon_(daemon),
        sampler_(daemon.dir()),
        pool_(daemon, [this] { relay_soon(); }),
        server_(daemon, wire::kLoadManager, wire::kLargestQuery,
                std::bind_front(&LoadManager::on_message, this)),
        tick_(daemon.loop),
        relay_(daemon.loop) {
    daemon.on_new_roster([this] { configure(); });
    daemon.configure_with([this] {
      rules_ = daemon_.send_config();
      configure();
    });
    tick();
  }

 private:
  struct Watcher {
    std::weak_ptr<Session> session;
    wire::Message query;
  };

  void configure() {
    sends_ = has_role(daemon_.dir(), "lbsm");
    roster_ = roster_or_empty(daemon_.dir().pool());
    pool_.configure(rules_.config, sends_, roster_);
    if (!pool_.problem().empty()) log_warning(pool_.problem());
    told_.reset();
  }

  // A site's roster changes without a word from lbc.
  void follow_roster(Clock::time_point now) {
    if (!daemon_.dir().is_site() || now < roster_due_) return;
    roster_due_ = now + kRosterPeriod;
    if (std::exchange(roster_, roster_or_empty(daemon_.dir().pool())) != roster_)
      pool_.configure(rules_.config, sends_, roster_);
  }

  Load sample() {
    Load load = sampler_.sample();
    if (!roster_.loopback) return load;
    // The machines of a loopback pool share their CPUs, so what these do says nothing of any one.
    load.ncpus = 1;
    load.speed = 0;
    load.busy = has_task_awake(daemon_.dir()) ? 1 : 0;
    load.idle = 1 - load.busy;
    load.pressure = 0;
    return load;
  }

  void tick() {
    const auto now = Clock::now();
    follow_roster(now);
    load_ = sample();
    const bool has_news = !told_ || is_news(*told_, load_, now - told_at_ >= seconds(2));
    if (has_news) {
      told_ = load_;
      told_at_ = now;
      pool_.set_own_load(load_);
    }
    const bool is_lively = is_at_work(load_) || now - told_at_ < kLivelyFor;
    if (has_news || now >= report_due_) {
      report_due_ = now + (is_lively ? kReportPeriod : pool_.quiet_period());
      report(false);
    }
    tick_.after(is_lively ? kSamplePeriod : kIdleSamplePeriod, [this] { tick(); });
  }

  void relay_soon() {
    if (!std::exchange(relay_is_due_, true)) relay_.after(kGatheringNews, [this] { report(true); });
  }

  void report(bool only_of_others) {
    relay_.cancel();
    relay_is_due_ = false;
    std::erase_if(watchers_, [](const Watcher& watcher) { return watcher.session.expired(); });
    for (const Watcher& watcher : watchers_) {
      if (!only_of_others || watcher.query.find("LOCL") == nullptr)
        watcher.session.lock()->send(answer(watcher.query));
    }
    if (only_of_others) return;
    wire::Message datagram(server_.address(), {wire::kLoadManager, "all"});
    datagram.add("LOCL").lines.push_back(load_line(daemon_.machine(), load_));
    promise_next(datagram);
    pool_.broadcast(datagram);
  }

  void promise_next(wire::Message& report) const {
    const auto left = std::chrono::ceil<Milliseconds>(report_due_ - Clock::now());
    report.add("NEXT", (std::max(left, {}) + kIdleSamplePeriod).count());
  }

  void on_message(Session& session, const Sender& sender, const wire::Message& message) {
    if (message.find("RING") != nullptr) {
      if (sender.uid || (daemon_.dir().is_site() && sender.user != kManagerAccount))
        throw wire::Error("RING is for another machine's lblim to say");
      return pool_.on_ring_message(session, sender.machine, message);
    }
    if (message.find("WTCH") != nullptr) watch(session, message);
    session.send(answer(message));
  }

  // Of the query, which may be large, only what is to be repeated is kept.
  void watch(Session& session, const wire::Message& message) {
    const auto is_this = [&](const Watcher& watcher) {
      return watcher.session.lock().get() == &session;
    };
    if (std::ranges::any_of(watchers_, is_this)) return;
    wire::Message query = message.reply().reply();
    for (const char* subject : {"ALLx", "LOCL"}) {
      if (message.find(subject) != nullptr) query.add(subject);
    }
    if (message.find("MACH") != nullptr) query.add("MACH", message.value("MACH").substr(0, 256));
    if (query.sections.empty()) throw wire::Error("WTCH goes with LOCL, MACH or ALLx");
    query.add("WTCH");
    watchers_.push_back({session.weak_from_this(), std::move(query)});
  }

  Loads known_loads() const {
    Loads loads = pool_.loads();
    loads[daemon_.machine()] = load_;
    return loads;
  }

  wire::Message answer(const wire::Message& query) const {
    wire::Message reply = query.reply();
    if (query.find("ALLx") != nullptr) {
      wire::Section& all = reply.add("ALLx");
      for (const auto& [name, load] : known_loads()) all.lines.push_back(load_line(name, load));
      pool_.name_the_rest(reply);
    } else if (query.find("MACH") != nullptr) {
      add_load_of(lower_case(query.value("MACH")), reply);
    } else if (query.find("LOCL") != nullptr) {
      reply.add("LOCL").lines.push_back(load_line(daemon_.machine(), load_));
    } else if (const wire::Section* echo = query.find("ECHO")) {
      const auto bytes = echo->head.number<size_t>(0);
      if (bytes > kLargestEcho) throw wire::Error("ECHO gives at most 512 KiB");
      reply.add("ECHO", std::string(bytes, 'e'));
    } else {
      throw wire::Error("expected LOCL, MACH or ALLx");
    }
    if (query.find("ALLx") != nullptr || query.find("STAT") != nullptr) pool_.describe_ring(reply);
    if (query.find("STAT") != nullptr) add_status(reply);
    if (query.find("WTCH") != nullptr) {
      promise_next(reply);
      pool_.introduce(reply);
    }
    return reply;
  }

  void add_status(wire::Message& reply) const {
    wire::Section& status = reply.add("STAT", running_keepers(daemon_.dir()).size());
    const auto problem =
        file_problem(rules_, daemon_.send_config(), "every command stays on the machine");
    if (problem && sends_) status.add(*problem);
    if (!pool_.problem().empty()) status.add(pool_.problem());
    wire::Section& parts = reply.add("PART");
    for (const std::string_view daemon : kDaemons)
      parts.add(daemon, component_state(daemon_.dir(), daemon));
  }

  void add_load_of(const std::string& machine, wire::Message& reply) const {
    wire::Section& section = reply.add("MACH", machine);
    const Loads loads = known_loads();
    if (const auto found = loads.find(machine); found != loads.end()) {
      section.lines.push_back(load_line(machine, found->second));
    } else {
      reply.add("EROR", wire::kUnreached,
                wire::prose("the load of that machine is not known").words_from(0));
    }
  }

  const Daemon& daemon_;
  Sampler sampler_;
  Loaded<SendConfig> rules_;
  bool sends_ = false;
  Roster roster_;
  Clock::time_point roster_due_;
  Load load_;
  std::optional<Load> told_;  // as of the last news
  Clock::time_point told_at_;
  Clock::time_point report_due_;
  bool relay_is_due_ = false;
  PoolView pool_;
  std::vector<Watcher> watchers_;
  Server server_;
  Timer tick_;
  Timer relay_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<LoadManager>(
      argc, argv, {"lblim", "Measures this machine's load, and gathers the others'.", kSendFile});
}
