// lbc check and lbc test.
#include <fmt/core.h>
#include <poll.h>

#include "base/environment.hpp"
#include "base/paths.hpp"
#include "daemons/accounts/books.hpp"
#include "daemons/common/machine_config.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/agent/components.hpp"
#include "daemons/lbc/agent/enquiry.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lblim/sampler.hpp"

namespace lb::daemons {
namespace {

using remote::MachineDir;

constexpr int kBadFile = 2;

// A file is judged as its owner's daemons would judge it; one in /etc, as the site's would.
uid_t rightful_owner(const std::string& path) {
  const auto status = status_of(path);
  return status && !is_beneath(real_path(path).value_or(path), "/etc") ? status->st_uid : 0;
}

int complain(const std::string& problem, bool as_json) {
  if (as_json) print_json(Result{"", {problem}});
  fmt::print(stderr, "{}\n", printable(problem));
  return kBadFile;
}

int approve(const std::string& what, const std::vector<std::string>& doubts, bool as_json) {
  for (const std::string& doubt : doubts) fmt::print(stderr, "{}\n", printable(doubt));
  const std::string verdict = what + ": no errors";
  as_json ? print_json(Result{verdict}) : fmt::print("{}\n", printable(verdict));
  return 0;
}

// As the shell would send it.
wire::Request request_for(const TestOptions& options) {
  const std::string& name = options.command[0];
  const auto found = contains(name, '/') ? std::nullopt : own_program(name);
  wire::TaskRequest task{0, found ? found->path : name, options.command, {}, !options.automatic};
  task.environment = copy_environment(environ);
  return {.directory = wire::FileClaim{.path = real_path(".").value_or("/")}, .tasks = {task}};
}

Load present_load(const std::optional<MachineDir>& here, const ReceiveConfig& config) {
  if (here) {
    const auto reply =
        enquire(here->socket("lblim"), status_query(*here, wire::kLoadManager, here->machine()));
    if (const Loads loads = reply ? read_loads(*reply) : Loads(); !loads.empty())
      return loads.begin()->second;
  }
  Sampler sampler;
  const Load first = sampler.sample();
  const auto asks_for_busy = [](const RuleGroup& group) {
    return std::ranges::count(group.total_load, "busy", &LoadRange::index) > 0;
  };
  if (std::ranges::none_of(config.groups, asks_for_busy)) return first;
  ::poll(nullptr, 0, 250);  // it is an average between two samples
  return sampler.sample();
}

Decision ask_file(const std::optional<MachineDir>& here, const TestOptions& options) {
  if (options.file.empty() && !here)
    throw ConfigError("this host is in no pool; name a receive file with -f");
  const Loaded<ReceiveConfig> rules =
      options.file.empty() ? machine_receive_config(*here)
                           : load_receive_config(options.file, rightful_owner(options.file));
  if (!rules.problem.empty()) throw ConfigError(rules.problem);
  const wire::Request request = request_for(options);
  const bool at_site = options.at_site || (options.file.empty() && here->is_site());
  if (at_site) ::unsetenv("TZ");  // as its lbrm does
  Circumstances now = present_circumstances(here ? here->machine() : remote::host_name(),
                                            user_name(::geteuid()), request.directory->path);
  const auto limits_load = [](const RuleGroup& group) { return group.has("TOTALLOAD"); };
  if (std::ranges::any_of(rules.config.groups, limits_load))
    now.load = present_load(here, rules.config);
  now.remote_tasks = [&] {
    return here ? std::ranges::count_if(Books(*here).entries(), &Entry::counts) : 0;
  };
  now.needs_account = at_site;
  suppose(options.supposition, now);
  return judge(rules.config, now, request.tasks[0]);
}

Decision ask_machine(const std::optional<MachineDir>& here, const TestOptions& options) {
  if (!here) throw ConfigError("this host is in no pool");
  const std::string machine = lower_case(options.live_machine);
  wire::Message query({wire::kUser, here->machine()}, {wire::kReceiveManager, machine});
  wire::write_request(query, request_for(options));
  write_supposition(query, options.supposition);
  const auto reply = enquire(here->socket(machine == here->machine() ? "lbrm" : "lbnet"), query);
  const wire::Section* error = reply ? reply->find("EROR") : nullptr;
  if (!reply || error != nullptr) {
    throw ConfigError("cannot ask " + machine + ": " +
                      (reply ? wire::error_text(*error) : "no answer; see 'lbc status'"));
  }
  return read_decision(*reply);
}

std::string decision_text(const Decision& decision) {
  const std::string answer =
      decision.refusal
          ? "RFUS " + std::string(wire::kRefusalNames[static_cast<size_t>(*decision.refusal)])
          : "ACPT";
  const std::string place = decision.place.file.empty() ? "" : ' ' + decision.place.text();
  const std::string account =
      decision.shared_account.empty() ? "" : "; it runs as " + decision.shared_account;
  return answer + ' ' + decision.rule + place + ": " + decision.why + account;
}

}  // namespace

int check_file(const std::string& path, bool as_json) {
  if (const std::string problem = config_problem(path, rightful_owner(path)); !problem.empty())
    return complain(problem, as_json);
  // It is of one kind, and as the other gives no rules.
  auto doubts = doubts_about(load_receive_config(path, rightful_owner(path)).config);
  if (doubts.empty()) doubts = doubts_about(load_send_config(path, rightful_owner(path)).config);
  return approve(path, doubts, as_json);
}

int check_own_files(const std::string& pool, bool as_json) {
  const auto here = MachineDir::of_this_host(pool);
  if (!here) return complain("this host is in no pool; name the FILE to check", as_json);
  const std::vector<std::string> problems = file_problems(*here, all_components());
  if (!problems.empty()) return complain(join_words(problems, "; "), as_json);
  return approve("the files of " + here->machine(), file_doubts(*here), as_json);
}

int test_rules(const std::string& pool, const TestOptions& options, bool as_json) {
  try {
    const auto here = MachineDir::of_this_host(pool);
    const std::string sender = lower_case(options.supposition.machine);
    if (here && options.file.empty() && !sender.empty() &&
        roster_or_empty(pool).find(sender) == nullptr)
      fmt::print(stderr, "the pool has no machine {}\n", in_quotes(sender));
    const Decision decision =
        options.live_machine.empty() ? ask_file(here, options) : ask_machine(here, options);
    as_json ? print_json(decision) : fmt::print("{}\n", printable(decision_text(decision)));
    return decision.rule == "LBCONFIG" ? kBadFile : decision.refusal ? 1 : 0;
  } catch (const std::runtime_error& error) {
    return complain(error.what(), as_json);
  }
}

}  // namespace lb::daemons
