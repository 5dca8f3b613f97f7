// lblim, the Load Information Manager: knows the load of this machine and of those it may use.
#include "daemons/common/load_feed.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/common/server.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lblim/sampler.hpp"

namespace lb::daemons {
namespace {

class LoadManager {
 public:
  explicit LoadManager(const Daemon& daemon)
      : daemon_(daemon),
        server_(daemon, wire::kLoadManager, wire::kLargestQuery,
                [this](Session& session, const Sender& /*sender*/, const wire::Message& query) {
                  on_query(session, query);
                }),
        tick_(daemon.loop) {
    daemon.configure_with([this] { configure(); });
    sample();
    tick_.every(kReportPeriod, [this] {
      sample();
      // A site's roster changes without a word from lbc.
      if (daemon_.dir().is_site()) follow_roster();
    });
  }

 private:
  struct Watcher {
    std::weak_ptr<Session> session;
    wire::Message query;
  };

  void configure() {
    rules_ = daemon_.send_config();
    sends_ = has_role(daemon_.dir(), "lbsm");
    follow_roster();
  }

  void follow_roster() {
    const Roster roster = roster_or_empty(daemon_.dir().pool());
    const SendConfig config = sends_ ? rules_.config : SendConfig();
    loopback_ = roster.loopback;
    const auto unwanted = [&](const auto& entry) {
      return entry.first != daemon_.machine() &&
             (roster.find(entry.first) == nullptr || !config.allows(entry.first));
    };
    std::erase_if(feeds_, unwanted);
    std::erase_if(loads_, unwanted);
    for (const Member& member : roster.members) {
      if (member.name == daemon_.machine() || !config.allows(member.name)) continue;
      feeds_.try_emplace(
          member.name, daemon_.loop, daemon_.dir().socket("lbnet"), server_.address(), member.name,
          "LOCL", [this, name = member.name](const Loads& loads) { on_report(name, loads); });
    }
  }

  void sample() {
    Load& load = loads_[daemon_.machine()] = sampler_.sample();
    // The machines of a loopback pool share their CPUs, so what these do says nothing of any one.
    if (loopback_) {
      load.ncpus = 1;
      load.busy = 0;
    }
    report(false);
  }

  // A machine speaks only for itself.
  void on_report(const std::string& machine, const Loads& loads) {
    const auto found = loads.find(machine);
    const bool came_or_went = found != loads.end()
                                  ? loads_.insert_or_assign(machine, found->second).second
                                  : loads_.erase(machine) > 0;
    if (came_or_went) report(true);
  }

  void report(bool only_to_all) {
    std::erase_if(watchers_, [](const Watcher& watcher) { return watcher.session.expired(); });
    for (const Watcher& watcher : watchers_) {
      if (!only_to_all || watcher.query.find("ALLx") != nullptr)
        watcher.session.lock()->send(answer(watcher.query));
    }
  }

  void on_query(Session& session, const wire::Message& query) {
    session.send(answer(query));
    const auto is_this = [&](const Watcher& watcher) {
      return watcher.session.lock().get() == &session;
    };
    if (query.find("WTCH") != nullptr && std::ranges::none_of(watchers_, is_this))
      watchers_.push_back({session.weak_from_this(), query});
  }

  wire::Message answer(const wire::Message& query) const {
    wire::Message reply = query.reply();
    if (query.find("ALLx") != nullptr) {
      wire::Section& all = reply.add("ALLx");
      for (const auto& [machine, load] : loads_) all.lines.push_back(load_line(machine, load));
    } else if (query.find("MACH") != nullptr) {
      const std::string machine = lower_case(query.value("MACH"));
      reply.add("MACH", machine);
      add_load(reply, machine);
    } else if (query.find("LOCL") != nullptr) {
      reply.add("LOCL");
      add_load(reply, daemon_.machine());
    } else {
      throw wire::Error("expected LOCL, MACH or ALLx");
    }
    if (query.find("STAT") != nullptr) add_status(reply);
    return reply;
  }

  void add_status(wire::Message& reply) const {
    wire::Section& status = reply.add("STAT", running_keepers(daemon_.dir()).size());
    const auto problem =
        file_problem(rules_, daemon_.send_config(), "every command stays on the machine");
    if (problem && sends_) status.add(*problem);
    wire::Section& parts = reply.add("PART");
    for (const std::string_view daemon : kDaemons)
      parts.add(daemon, component_state(daemon_.dir(), daemon));
  }

  void add_load(wire::Message& reply, const std::string& machine) const {
    if (const auto found = loads_.find(machine); found != loads_.end()) {
      reply.sections.back().lines.push_back(load_line(machine, found->second));
    } else {
      reply.add("EROR", wire::kUnreached,
                wire::prose("the load of that machine is not known").words_from(0));
    }
  }

  const Daemon& daemon_;
  Sampler sampler_;
  Loaded<SendConfig> rules_;
  bool sends_ = false;
  bool loopback_ = false;
  Loads loads_;
  std::vector<Watcher> watchers_;
  Server server_;
  std::map<std::string, LoadFeed> feeds_;
  Timer tick_;
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<LoadManager>(
      argc, argv, {"lblim", "Measures this machine's load, and gathers the others'.", kSendFile});
}
