// The commands that change a running pool.
#include <poll.h>
#include <unistd.h>

#include "base/paths.hpp"
#include "daemons/lbc/hosts.hpp"
#include "daemons/lbc/reports.hpp"

namespace lb::daemons {
namespace {

// One machine of a pool or all, and the means to take steps on them.
class Target {
 public:
  enum class Default { kThisMachine, kAll };

  Target(const std::string& pool, const Selection& selection, Default unnamed)
      : roster_(required_roster(pool)), hosts_(pool, roster_), selection_(selection) {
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

  // False if it failed anywhere.
  bool take(const std::string& step, Result& result) {
    wire::Message orders = Hosts::blank_orders();
    orders.add("PART", selection_.components);
    if (!selection_.file.empty())
      orders.add("CONF", path_from(real_path(".").value_or("/"), selection_.file));
    return hosts_.run_on(members_, step, result, orders);
  }

  // Senders would otherwise find out only by a refusal, or after a while.
  void refresh_hints() {
    Result ignored;
    hosts_.run_on(everyone_, "hints", ignored);
  }

  const Member& first() const { return members_[0]; }
  std::string names() const {
    std::vector<std::string> all;
    for (const Member& member : members_) all.push_back(member.name);
    return join_words(all);
  }

 private:
  Roster roster_;
  Hosts hosts_;
  Selection selection_;
  std::vector<Member> everyone_;
  std::vector<Member> members_;
};

}  // namespace

Result reconfigure(const std::string& pool, const Selection& selection) {
  Target target(pool, selection, Target::Default::kAll);
  Result result;
  if (!target.take("check", result)) {
    result.problems.emplace_back("nothing was changed");
    return result;
  }
  if (target.take("reload", result)) result.message = "Reconfigured: " + target.names();
  target.refresh_hints();
  return result;
}

Result control(const std::string& pool, const std::string& verb, const Selection& selection) {
  const std::vector<std::string>& parts = selection.components;
  if (!selection.file.empty() && (parts.size() != 1 || (parts[0] != "lbsm" && parts[0] != "lbrm")))
    throw std::runtime_error("-f goes with one component, lbsm or lbrm");
  Target target(pool, selection, Target::Default::kThisMachine);
  Result result;
  if (target.take(verb, result)) {
    result.message = (parts.empty() ? "Every component" : join_words(parts, ", ")) + " on " +
                     target.names() + (verb == "stop" ? ": stopped" : ": running");
  }
  if (verb != "stop") {
    Result checked;
    target.take("check", checked);
    result.warnings = checked.problems;
    target.refresh_hints();
  }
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
  if (target.take("resume", result)) result.message = target.names() + " takes tasks again";
  target.refresh_hints();
  return result;
}

}  // namespace lb::daemons
