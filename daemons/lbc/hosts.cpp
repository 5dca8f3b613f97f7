#include "daemons/lbc/hosts.hpp"

#include "base/paths.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

constexpr int kStatusOfSsh = 255;  // for its own failures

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
                               : "no pool is up; start one with 'lbc up'");
}

Member member_named(const Roster& roster, const std::string& name) {
  if (const Member* member = roster.find(lower_case(name))) return *member;
  throw std::runtime_error("the pool has no machine " + in_quotes(name));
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
  if (needs_remote_shell(member))
    return remote_shell_.command(member.login, far_lbc(words, step == "listen"));
  if (member.in_slurm && member.name != home_ && job_)
    return job_->on_node(member.login, far_lbc(words, step == "listen"));
  words.insert(words.begin(), sibling_program("lbc"));
  return words;
}

std::string Hosts::failure(const Member& member, const Outcome& outcome) const {
  if (outcome.status == 0) return "the remote shell did not run lbc there";
  const std::string text = outcome.complaint();
  if (!needs_remote_shell(member) || outcome.status != kStatusOfSsh) return text;
  const bool is_turned_away = text.find("Permission denied") != std::string::npos ||
                              text.find("Host key verification") != std::string::npos;
  return (is_turned_away ? "cannot log in: " : "unreachable: ") + text;
}

Hosts::Replies Hosts::run(const std::string& step, const std::vector<Order>& orders,
                          Result& result) {
  std::vector<std::string> logins;
  for (const Order& order : orders) {
    if (needs_remote_shell(order.member)) logins.push_back(order.member.login);
  }
  remote_shell_.study(logins);
  std::vector<Errand> errands;
  for (const Order& order : orders)
    errands.push_back({command(step, order.member), wire::encode(order.message)});
  // Each errand costs this host something.
  const std::chrono::seconds limit(60 + orders.size() / 2);
  Replies replies;
  for (const Outcome& outcome : run_errands(errands, limit)) {
    const Member& member = orders[replies.size()].member;
    if (!replies.emplace_back(reply_in(outcome)))
      result.problems.push_back(member.name + ": " + failure(member, outcome));
  }
  return replies;
}

bool Hosts::run_on(const std::vector<Member>& members, const std::string& step, Result& result,
                   const wire::Message& orders) {
  std::vector<Order> each;
  for (const Member& member : members) each.push_back({member, orders});
  return !contains(run(step, each, result), std::nullopt);
}

}  // namespace lb::daemons
