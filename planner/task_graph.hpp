// From pipelines to what the LBSM is asked about: TASK, NOPL, COMM and DPND.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace lb::planner {

struct Task {
  std::vector<std::string> words;  // the program's full path, then its arguments
  std::string machine;             // where it has been placed already, if it has
  bool anywhere = false;           // LB_ON=any: eligible, and wanted on another machine
  bool later = false;              // it runs when others have ended
  uint64_t input_bytes = 0;        // the size of the files that it names
  bool movable = false;            // it is eligible, and this run may do only a part of its work

  bool needs_placement() const { return !later && machine.empty(); }
  bool operator==(const Task&) const = default;
};

// Two indices into TaskGraph::tasks.
using Edge = std::pair<size_t, size_t>;

struct TaskGraph {
  std::vector<Task> tasks;
  std::vector<Edge> communication;
  std::vector<Edge> dependencies;  // the first must end before the second starts

  bool operator==(const TaskGraph&) const = default;
};

struct Pipeline {
  std::vector<std::optional<Task>> stages;  // no value for a stage that the shell runs itself
  bool background = false;
};

// Numbers the tasks in the order in which they are given.
TaskGraph build_graph(std::span<const Pipeline> pipelines);

}  // namespace lb::planner
