#include "daemons/lbc/reach/hosts.hpp"

#include "base/paths.hpp"
#include "daemons/lbc/findings.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

// A login script may have printed things of its own, before it and after.
std::optional<wire::Message> reply_in(const Outcome& outcome) {
  const size_t start = outcome.output.rfind("FROM USER lbc\n");
  if (outcome.status != 0 || start == std::string::npos) return std::nullopt;
  try {
    wire::MessageBuffer buffer(wire::kLargestQuery);
    buffer.append(std::string_view(outcome.output).substr(start));
    return buffer.next();
  } catch (const wire::Error&) {
    return std::nullopt;
  }
}

}  // namespace

Roster required_roster(const std::string& pool) {
  if (auto roster = load_roster(pool)) return std::move(*roster);
  throw std::runtime_error(pool == remote::kSitePool
                               ? "this host is in no site's pool; see 'lbc site --help'"
                               : "no pool is up; start one with 'lbc up HOST...'");
}

Member member_named(const Roster& roster, const std::string& name) {
  if (const Member* member = roster.find(lower_case(name))) return *member;
  throw std::runtime_error("the pool has no machine " + in_quotes(name) +
                           "; 'lbc status' lists them");
}

Hosts::Hosts(std::string pool, const Roster& roster)
    : pool_(std::move(pool)), roster_(roster), remote_shell_(roster), job_(SlurmJob::of(pool_)) {
  const auto here = remote::MachineDir::of_this_host(pool_);
  home_ = roster.loopback                                   ? "n1"
          : here && roster.find(here->machine()) != nullptr ? here->machine()
                                                            : remote::host_name();
}

bool Hosts::needs_remote_shell(const Member& member) const {
  return !roster_.loopback && !member.in_slurm && member.name != home_;
}

std::vector<std::string> Hosts::command(const std::string& step, const Member& member) const {
  std::vector<std::string> words = {"host", step, "--dir", pool_, "--machine", member.name};
  if (member.in_slurm) words.insert(words.end(), {"--node", member.login});
  if (needs_remote_shell(member)) return far_lbc(words, step == "listen");
  if (member.in_slurm && member.name != home_ && job_)
    return job_->on_node(member.login, far_lbc(words, step == "listen"));
  words.insert(words.begin(), sibling_program("lbc"));
  return words;
}

std::vector<Outcome> Hosts::carry_out(const std::string& step, const std::vector<Order>& orders) {
  std::vector<Errand> errands;
  std::vector<RemoteShell::Visit> visits;
  for (const auto& [member, message] : orders) {
    Errand errand{command(step, member), wire::encode(message)};
    if (needs_remote_shell(member)) {
      visits.push_back({member.login, std::move(errand)});
    } else {
      errands.push_back(std::move(errand));
    }
  }
  // Each errand costs this host something.
  const std::chrono::seconds limit(60 + orders.size() / 2);
  const std::vector<Outcome> far = remote_shell_.run(visits, limit);
  const std::vector<Outcome> near = run_errands(errands, limit);
  std::vector<Outcome> outcomes;
  auto next_far = far.begin();
  auto next_near = near.begin();
  for (const Order& order : orders)
    outcomes.push_back(needs_remote_shell(order.member) ? *next_far++ : *next_near++);
  return outcomes;
}

Hosts::Replies Hosts::run(const std::string& step, const std::vector<Order>& orders,
                          Result& result) {
  Replies replies;
  Findings failures;
  Findings notes;
  for (const Outcome& outcome : carry_out(step, orders)) {
    const std::string& name = orders[replies.size()].member.name;
    if (const auto& reply = replies.emplace_back(reply_in(outcome))) {
      for (const wire::Line& line : reply->lines("NOTE")) notes.add(name, line.word(0));
    } else {
      failures.add(name, outcome.status == 0 ? "the remote shell did not run lbc there"
                                             : outcome.complaint());
    }
  }
  failures.append_to(result.problems);
  notes.append_to(result.warnings);
  return replies;
}

bool Hosts::run_on(const std::vector<Member>& members, const std::string& step, Result& result,
                   const wire::Message& orders) {
  std::vector<Order> each;
  for (const Member& member : members) each.push_back({member, orders});
  return !contains(run(step, each, result), std::nullopt);
}

}  // namespace lb::daemons
