#include <fmt/core.h>

#include <boost/json/value.hpp>

#include "daemons/lbc/report/json_text.hpp"
#include "daemons/lbc/report/table.hpp"
#include "daemons/lbc/sim/sim.hpp"
#include "daemons/policy/published/nlba.hpp"

namespace lb::daemons {
namespace {

namespace json = boost::json;

json::array numbers(const std::vector<double>& values) {
  return json::array(values.begin(), values.end());
}

json::object outcome_object(const sim::Scenario& scenario, const sim::Outcome& outcome) {
  json::object by_machine;
  for (size_t i = 0; i < scenario.machines.size(); ++i)
    by_machine[as_utf8(scenario.machines[i].name)] = outcome.tasks_by_machine[i];
  return {{"policy", name_of(outcome.policy)},    {"finished", outcome.finished},
          {"makespan", outcome.makespan},         {"throughput", outcome.throughput},
          {"mean_wait", outcome.mean_wait},       {"mean_response", outcome.mean_response},
          {"p95_response", outcome.p95_response}, {"moves", outcome.moves},
          {"tasks_by_machine", by_machine}};
}

}  // namespace

void print_json(const sim::Scenario& scenario, const std::vector<sim::Outcome>& outcomes,
                uint64_t seed) {
  json::array policies;
  for (const sim::Outcome& outcome : outcomes)
    policies.push_back(outcome_object(scenario, outcome));
  fmt::print("{}\n", json_text(json::object{{"machines", scenario.machines.size()},
                                            {"tasks", scenario.tasks.size()},
                                            {"seed", seed},
                                            {"ideal", sim::ideal_seconds(scenario)},
                                            {"policies", policies}}));
}

void print_json(PolicyKind policy, const std::vector<double>& percentages, size_t chosen) {
  json::object object{
      {"node", chosen + 1}, {"policy", name_of(policy)}, {"cpu", numbers(percentages)}};
  if (policy == PolicyKind::kNlba) {
    json::array& priorities = object["priorities"].emplace_array();
    for (const double percentage : percentages) priorities.emplace_back(nlba_priority(percentage));
  }
  fmt::print("{}\n", json_text(object));
}

void print_json(const sim::AggregateSetup& setup, const sim::AggregateResult& result) {
  fmt::print("{}\n",
             json_text(json::object{{"scheme", kSchemeNames[static_cast<int>(setup.scheme)]},
                                    {"bits", setup.bits},
                                    {"nodes", setup.nodes},
                                    {"churn", setup.churn_percent},
                                    {"seed", setup.seed},
                                    {"messages", result.messages},
                                    {"hops", result.hops},
                                    {"sd_by_cycle", numbers(result.sd_by_cycle)},
                                    {"true_mean", result.true_mean},
                                    {"mean_estimate", result.mean_estimate}}));
}

}  // namespace lb::daemons
