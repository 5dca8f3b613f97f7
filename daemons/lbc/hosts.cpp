#include "daemons/lbc/hosts.hpp"

#include "base/paths.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

std::string shell_word(std::string_view word) {
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return text + '\'';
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

Hosts::Hosts(std::string pool, const Roster& roster) : pool_(std::move(pool)), roster_(roster) {
  const auto here = remote::MachineDir::of_this_host(pool_);
  home_ = roster.loopback                                   ? "n1"
          : here && roster.find(here->machine()) != nullptr ? here->machine()
                                                            : remote::host_name();
}

Errand Hosts::errand(const std::string& step, const Order& order) const {
  Errand errand{
      {sibling_program("lbc"), "host", step, "--dir", pool_, "--machine", order.member.name},
      wire::encode(order.message)};
  if (roster_.loopback || order.member.name == home_) return errand;
  std::ranges::transform(errand.argv, errand.argv.begin(), shell_word);
  // The remote shell's command is the user's own shell text, and may name a relative path.
  const std::string script =
      "cd " + shell_word(roster_.rsh_directory) + " 2>/dev/null; " + roster_.rsh + " \"$@\"";
  errand.argv = {"/bin/sh", "-c", script, "lbc", order.member.login, join_words(errand.argv)};
  return errand;
}

std::vector<Outcome> Hosts::run(const std::string& step, const std::vector<Order>& orders,
                                Result& result) const {
  std::vector<Errand> errands;
  for (const Order& order : orders) errands.push_back(errand(step, order));
  std::vector<Outcome> outcomes = run_errands(errands, std::chrono::seconds(60));
  for (size_t i = 0; i < orders.size(); ++i) {
    if (outcomes[i].succeeded) continue;
    std::vector<std::string> lines;
    for (const std::string_view line : split_words(outcomes[i].errors, "\r\n")) {
      lines.push_back(printable(line.substr(line.starts_with("lbc: ") ? 5 : 0)));
    }
    result.problems.push_back(
        orders[i].member.name + ": " +
        (lines.empty() ? "the remote shell failed" : join_words(lines, "; ")));
  }
  return outcomes;
}

bool Hosts::run_on(const std::vector<Member>& members, const std::string& step,
                   Result& result) const {
  std::vector<Order> orders;
  for (const Member& member : members) orders.push_back({member});
  return std::ranges::all_of(run(step, orders, result), &Outcome::succeeded);
}

}  // namespace lb::daemons
