#pragma once

#include "daemons/policy/ledger.hpp"

namespace lb::daemons {

// Whose query it is.
struct Asker {
  std::string user;
  // Why the acceptance hints rule a machine out for a command, or "".
  std::function<std::string(const std::string& machine, const Load&,
                            const std::vector<std::string>& words)>
      objection;
};

// A query, from its arrival until it has been answered.
struct Inquiry {
  struct Task {
    Profile profile;
    bool eligible = false;
    Demand demand;
    bool open = false;    // the policy is to place it
    std::string machine;  // of one that is not for later; an open one has none until it is bound
    std::string kept;     // why the policy is not asked about a task that needs placement
  };

  void revise(const CostTable& costs) {
    for (Task& task : tasks) task.demand = expected_demand(costs, task.profile, task.eligible);
  }

  // Whether it must wait for another task's end.
  bool follows_another(size_t task) const {
    const std::vector<planner::Edge>& edges = query.graph.dependencies;
    return std::ranges::find(edges, task, &planner::Edge::second) != edges.end();
  }

  wire::Query query;
  Asker asker;
  std::vector<Task> tasks;  // one for each of the query's
};

}  // namespace lb::daemons
