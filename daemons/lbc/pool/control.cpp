// The commands that change a running pool.
#include <poll.h>
#include <unistd.h>

#include "base/paths.hpp"
#include "daemons/lbc/agent/rule_copies.hpp"
#include "daemons/lbc/findings.hpp"
#include "daemons/lbc/reach/hosts.hpp"
#include "daemons/lbc/report/reports.hpp"

namespace lb::daemons {
namespace {

// One machine of a pool or all, and the means to take steps on them.
class Target {
 public:
  enum class Default { kThisMachine, kAll };

  struct Checked {
    std::vector<std::string> flaws;
    std::vector<std::string> running;  // the machines
    std::vector<std::string> dead;
  };

  Target(const std::string& pool, const Selection& selection, Default unnamed)
      : pool_(pool), roster_(required_roster(pool)), hosts_(pool, roster_), selection_(selection) {
    const bool at_site = pool == remote::kSitePool;
    if (at_site && ::geteuid() != 0)
      throw std::runtime_error("only root may control a site's pool");
    const std::string name = selection.machine.empty() ? hosts_.home() : selection.machine;
    everyone_ = at_site ? std::vector{Member{hosts_.home()}} : roster_.members;
    if (at_site && lower_case(name) != hosts_.home())
      throw std::runtime_error("a site's machine is its own to control; run lbc on " + name);
    members_ = at_site || (selection.machine.empty() && unnamed == Default::kAll)
                   ? everyone_
                   : std::vector{member_named(roster_, name)};
  }

  // A machine on which it fails is left out from then on. False if there is one.
  bool take(const std::string& step, Result& result) {
    const size_t asked = members_.size();
    return replies_to(step, result).size() == asked;
  }

  Checked check(Result& result) {
    Checked checked;
    Findings flaws;
    for (const auto& [name, reply] : replies_to("check", result)) {
      for (const wire::Line& line : reply.lines("FLAW")) flaws.add(name, line.word(0));
      (reply.find("DEAD") != nullptr ? checked.dead : checked.running).push_back(name);
    }
    flaws.append_to(checked.flaws);
    return checked;
  }

  // Senders would otherwise find out only by a refusal, or after a while.
  void refresh_hints() {
    Result ignored;
    hosts_.run_on(everyone_, "hints", ignored);
  }

  const Member& first() const { return members_[0]; }

 private:
  wire::Message orders_for(const Member& member, const std::string& step) const {
    wire::Message orders = Hosts::blank_orders();
    orders.add("PART", selection_.components);
    if (!selection_.file.empty())
      orders.add("CONF", path_from(real_path(".").value_or("/"), selection_.file));
    if (hosts_.needs_remote_shell(member) && (step == "check" || step.ends_with("start")))
      offer_rules({pool_, member.name}, orders);
    return orders;
  }

  std::vector<std::pair<std::string, wire::Message>> replies_to(const std::string& step,
                                                                Result& result) {
    std::vector<Hosts::Order> orders;
    for (const Member& member : members_) orders.push_back({member, orders_for(member, step)});
    std::vector<std::pair<std::string, wire::Message>> replies;
    auto order = orders.begin();
    for (const auto& reply : hosts_.run(step, orders, result)) {
      const Member& member = order++->member;
      if (reply) {
        replies.emplace_back(member.name, *reply);
      } else {
        std::erase(members_, member);
        std::erase(everyone_, member);
      }
    }
    return replies;
  }

  std::string pool_;
  Roster roster_;
  Hosts hosts_;
  Selection selection_;
  std::vector<Member> everyone_;
  std::vector<Member> members_;
};

}  // namespace

// A machine that is out of reach must not keep the others from their new rules.
Result reconfigure(const std::string& pool, const Selection& selection) {
  Target target(pool, selection, Target::Default::kAll);
  Result result;
  const Target::Checked checked = target.check(result);
  if (!checked.flaws.empty()) {
    std::ranges::copy(checked.flaws, std::back_inserter(result.problems));
    result.problems.emplace_back("nothing was changed");
    return result;
  }
  const bool reached_all = result.problems.empty();
  if (!checked.dead.empty()) {
    result.warnings.push_back(join_words(checked.dead, ", ") +
                              ": the files are sound, but nothing is running that reads them");
  }
  if (!checked.running.empty() && target.take("reload", result))
    result.message =
        (reached_all ? "Reconfigured: " : "Reconfigured only: ") + join_words(checked.running);
  target.refresh_hints();
  return result;
}

Result control(const std::string& pool, const std::string& verb, const Selection& selection) {
  const std::vector<std::string>& parts = selection.components;
  if (!selection.file.empty() && (parts.size() != 1 || (parts[0] != "lbsm" && parts[0] != "lbrm")))
    throw std::runtime_error("-f goes with one component, lbsm or lbrm");
  Target target(pool, selection, Target::Default::kThisMachine);
  Result result;
  if (!target.take(verb, result)) return result;
  result.message = (parts.empty() ? "Every component" : join_words(parts, ", ")) + " on " +
                   target.first().name + (verb == "stop" ? ": stopped" : ": running");
  if (verb == "stop") return result;
  Result remarks;
  std::ranges::copy(target.check(remarks).flaws, std::back_inserter(result.warnings));
  std::ranges::copy(remarks.warnings, std::back_inserter(result.warnings));
  target.refresh_hints();
  return result;
}

Result drain(const std::string& pool, const std::string& machine, bool wait) {
  Target target(pool, {.machine = machine}, Target::Default::kThisMachine);
  Result result;
  if (!target.take("drain", result)) return result;
  target.refresh_hints();
  while (true) {
    const MachineReport report = gather_reports(pool, {{target.first()}}, Detail::kProblems)[0];
    if (wait && !report.load) return {"", {report.name + " is drained, but does not answer"}};
    if (!wait || report.tasks == 0) {
      return {report.name + " takes no new tasks; " + std::to_string(report.tasks) +
              " still running"};
    }
    ::poll(nullptr, 0, 250);
  }
}

Result resume(const std::string& pool, const std::string& machine) {
  Target target(pool, {.machine = machine}, Target::Default::kThisMachine);
  Result result;
  if (target.take("resume", result)) result.message = target.first().name + " takes tasks again";
  target.refresh_hints();
  return result;
}

}  // namespace lb::daemons
