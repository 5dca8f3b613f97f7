#include "daemons/lbc/sim/sim.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <climits>

#include "base/io.hpp"
#include "daemons/config/guarded_files.hpp"
#include "daemons/lbc/report/reports.hpp"
#include "daemons/lbc/report/table.hpp"
#include "daemons/policy/published/nlba.hpp"
#include "daemons/sim/origin.hpp"
#include "daemons/sim/replay.hpp"
#include "daemons/sim/simulation.hpp"

namespace lb::daemons {
namespace {

void write_plot(const std::string& path, const sim::Plot& plot) {
  if (path.empty()) return;
  const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), sim::svg_text(plot))) throw_errno(path);
}

std::string scenario_text(const std::string& path) {
  constexpr size_t kMostBytes = size_t{16} << 20;
  const Fd file(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_errno(path);
  std::string text;
  for (char block[65536]; text.size() <= kMostBytes;) {
    const ssize_t got = ::read(file.get(), block, sizeof block);
    if (got < 0) throw_errno(path);
    if (got == 0) return text;
    text.append(block, static_cast<size_t>(got));
  }
  throw std::runtime_error(path + ": a scenario holds at most 16 MiB");
}

std::vector<TaskRecord> records_of(const std::vector<std::string>& paths) {
  std::vector<TaskRecord> records;
  for (const std::string& path : paths) {
    read_records(path, [&](TaskRecord record) {
      record.arguments.clear();
      records.push_back(std::move(record));
      if (records.size() > 2 * sim::kMostTasks)
        throw std::runtime_error(path + ": there are more records than can be replayed");
    });
  }
  return records;
}

sim::Scenario scenario_of(const SimOptions& options) {
  if (options.file.empty() && options.replays.empty())
    throw std::runtime_error("name a FILE, or one to --replay; 'lbc sim --help' has an example");
  sim::Scenario scenario;
  if (!options.file.empty())
    scenario = sim::parse_scenario(scenario_text(options.file), options.file, options.seed);
  if (!options.replays.empty()) sim::add_replay(scenario, records_of(options.replays));
  return scenario;
}

}  // namespace

void show_comparison(const SimOptions& options, bool as_json) {
  const sim::Scenario scenario = scenario_of(options);
  std::vector<PolicyKind> policies;
  for (const std::string_view name : kPolicyNames) {
    if (!options.policies.empty() && !contains(options.policies, name)) continue;
    policies.push_back(*choice_of<PolicyKind>(name, kPolicyNames));
    if (const std::string flaw = sim::flaw_in(scenario, policies.back()); !flaw.empty())
      throw std::runtime_error(options.file.empty() ? flaw : options.file + ": " + flaw);
  }
  std::vector<sim::Outcome> outcomes;
  sim::Plot plot{"Finished tasks", "seconds", "tasks"};
  Table table(
      {"POLICY", ">FINISHED", ">MAKESPAN", ">TASKS/S", ">WAIT", ">RESPONSE", ">P95", ">MOVES"});
  for (const PolicyKind policy : policies) {
    const sim::Outcome& each = outcomes.emplace_back(sim::simulate(scenario, policy, options.seed));
    plot.series.push_back(each.progress);
    std::vector<std::string> row{std::string(name_of(policy)), std::to_string(each.finished)};
    for (const double figure :
         {each.makespan, each.throughput, each.mean_wait, each.mean_response, each.p95_response})
      row.push_back(fmt::format("{:.3f}", figure));
    row.push_back(std::to_string(each.moves));
    table.add(row);
  }
  write_plot(options.svg, plot);
  if (as_json) return print_json(scenario, outcomes, options.seed);
  fmt::print("Machines: {}. Tasks: {}. Work over capacity: {:.3f} s. Times are in seconds.\n{}",
             scenario.machines.size(), scenario.tasks.size(), sim::ideal_seconds(scenario),
             table.text());
}

void show_choice(const SimOptions& options, bool as_json) {
  std::vector<double> percentages;
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = options.percentages.find(',', start);
    const std::string word = options.percentages.substr(start, end - start);
    const auto words = split_words(word, " ");
    const auto number = words.size() == 1 ? to_number<double>(words[0]) : std::nullopt;
    if (!number) throw std::runtime_error("--cpu: " + in_quotes(word) + " is not a number");
    percentages.push_back(*number);
  }
  const PolicyKind policy = *choice_of<PolicyKind>(options.policy, kPolicyNames);
  const size_t chosen = sim::choose_by_utilisation(policy, percentages);
  if (as_json) return print_json(policy, percentages, chosen);
  const bool has_priorities = policy == PolicyKind::kNlba;
  Table table({">NODE", ">CPU%", has_priorities ? ">PRIORITY" : ""});
  for (size_t i = 0; i < percentages.size(); ++i) {
    table.add({std::to_string(i + 1), fmt::format("{:g}", percentages[i]),
               has_priorities ? fmt::format("{:g}", nlba_priority(percentages[i])) : ""});
  }
  fmt::print("{}{} chooses node {}.\n", table.text(), options.policy, chosen + 1);
}

void show_aggregation(const SimOptions& options, bool as_json) {
  const sim::AggregateSetup setup{*choice_of<Scheme>(options.scheme, kSchemeNames),
                                  static_cast<int>(std::min<uint64_t>(options.bits, INT_MAX)),
                                  options.nodes, options.churn, options.seed};
  const sim::AggregateResult result = sim::simulate_aggregation(setup);
  sim::Series spread{options.scheme};
  Table table({">CYCLE", ">SD"});
  for (const double sd : result.sd_by_cycle) {
    spread.points.emplace_back(spread.points.size() + 1, sd);
    table.add({std::to_string(spread.points.size()), fmt::format("{:.5f}", sd)});
  }
  write_plot(options.svg, {"Spread of the estimates", "cycle", "standard deviation", {spread}});
  if (as_json) return print_json(setup, result);
  fmt::print("{}Messages: {}. Hops: {}. Mean load: {:.3f}. Mean estimate: {:.3f}.\n", table.text(),
             result.messages, result.hops, result.true_mean, result.mean_estimate);
}

}  // namespace lb::daemons
