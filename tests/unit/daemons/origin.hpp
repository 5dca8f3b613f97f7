// A scheduler on a pool of make-believe machines.
#pragma once

#include <catch2/catch.hpp>

#include "daemons/policy/scheduler.hpp"
#include "fake_programs.hpp"

namespace lb::daemons {

using Counts = std::map<std::string, int>;

inline const planner::Task kXz{.words = {"/usr/bin/xz", "f"}, .input_bytes = 1'000'000};

struct Origin {
  Origin() {
    scheduler.on_config({.eligible = {{"xz"}, {"sort"}, {"mine"}}, .placement = {"b", "c", "d"}},
                        now);
    report({{"a", {}}, {"b", {}}, {"c", {}}, {"stranger", {}}});
  }

  void report(const Loads& all) { scheduler.on_loads(loads = all, now); }

  std::vector<std::string> place_all(const planner::TaskGraph& graph,
                                     std::vector<wire::RefusedSend> refusals = {}) {
    std::vector<std::string> machines;
    for (const wire::Placement& placed :
         scheduler.on_query({graph, std::to_string(++jobs), directory, std::move(refusals)}, now))
      machines.push_back(placed.machine.empty() ? "a" : placed.machine);
    return machines;
  }

  std::string place(const planner::Task& task, std::vector<wire::RefusedSend> refusals = {}) {
    return place_all({{task}}, std::move(refusals)).at(0);
  }

  Counts burst(const planner::Task& task, int size) {
    Counts counts;
    while (size-- > 0) ++counts[place(task)];
    return counts;
  }

  void teach(const planner::Task& task, const wire::Usage& usage) {
    costs.learn(Profile(task), usage);
    scheduler.on_costs(costs);
  }

  Scheduler scheduler{"a", fake_program};
  CostTable costs;
  Loads loads;
  Instant now = Instant() + std::chrono::hours(24);
  std::string directory = "/home";
  int jobs = 0;
};

}  // namespace lb::daemons
