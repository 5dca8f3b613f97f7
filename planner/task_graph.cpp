#include "planner/task_graph.hpp"

namespace lb::planner {

TaskGraph build_graph(std::span<const Pipeline> pipelines) {
  TaskGraph graph;
  std::vector<size_t> awaited;  // the tasks of the last foreground pipeline that had any
  bool later = false;
  for (const Pipeline& pipeline : pipelines) {
    std::vector<size_t> members;
    bool follows_task = false;
    for (const std::optional<Task>& stage : pipeline.stages) {
      if (stage) {
        const size_t number = graph.tasks.size();
        graph.tasks.push_back(*stage);
        graph.tasks.back().later = later;
        if (follows_task) graph.communication.emplace_back(number - 1, number);
        for (const size_t earlier : awaited) graph.dependencies.emplace_back(earlier, number);
        members.push_back(number);
      }
      follows_task = stage.has_value();
    }
    if (pipeline.background) continue;
    later = true;
    if (!members.empty()) awaited = members;
  }
  return graph;
}

}  // namespace lb::planner
