#include "remote/wire/query.hpp"

#include <map>
#include <utility>

namespace lb::wire {
namespace {

constexpr size_t kMostTasks = 1024;

size_t task_number(const Line& line, size_t index, const planner::TaskGraph& graph) {
  const auto number = line.number<size_t>(index);
  if (number >= graph.tasks.size()) throw Error("there is no task " + line.word(index));
  return number;
}

std::vector<planner::Edge> read_edges(const Message& message, const std::string& keyword,
                                      const planner::TaskGraph& graph) {
  if (message.find(keyword) != nullptr && graph.tasks.size() < 2) {
    throw Error(keyword + " needs at least two tasks");
  }
  std::vector<planner::Edge> edges;
  for (const Line& line : message.lines(keyword)) {
    edges.emplace_back(task_number(line, 0, graph), task_number(line, 1, graph));
    if (line.size() > 2 || edges.back().first == edges.back().second) {
      throw Error("a line of " + keyword + " names two different tasks");
    }
  }
  return edges;
}

planner::Task read_task(const Line& line, size_t number) {
  const std::string label = std::to_string(number);
  planner::Task task{line.words_from(1)};
  task.later = line.word(0) == label + "-NOPL";
  if (!task.later && line.word(0) != label) {
    throw Error("expected task " + label + ", not " + in_quotes(line.word(0)));
  }
  if (task.words.empty()) throw Error("task " + label + " names no program");
  return task;
}

}  // namespace

void write_query(Message& message, const Query& query) {
  const std::vector<planner::Task>& tasks = query.graph.tasks;
  Section& list = message.add("TASK");
  for (size_t i = 0; i < tasks.size(); ++i) {
    list.add(std::to_string(i) + (tasks[i].needs_placement() ? "" : "-NOPL"), tasks[i].words);
  }
  for (const auto& [one, other] : query.graph.communication)
    message.section("COMM").add(one, other);
  for (const auto& [first, then] : query.graph.dependencies)
    message.section("DPND").add(first, then);
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (!tasks[i].later && !tasks[i].machine.empty())
      message.section("PLAC").add(i, tasks[i].machine);
    if (tasks[i].anywhere) message.section("ANYx").add(i);
    if (tasks[i].movable) message.section("MOVx").add(i);
    if (tasks[i].input_bytes > 0) message.section("SIZE").add(i, tasks[i].input_bytes);
  }
  for (const RefusedSend& refusal : query.refusals) {
    message.section("RFUS").add(refusal.task, refusal.machine,
                                kRefusalNames[static_cast<size_t>(refusal.kind)]);
  }
  if (!query.job.empty()) message.add("JOBx", query.job);
  if (!query.directory.empty()) message.add("CWDx", query.directory);
}

Query read_query(const Message& message) {
  Query query{{}, message.value("JOBx"), message.value("CWDx")};
  planner::TaskGraph& graph = query.graph;
  const std::vector<Line>& list = message.require("TASK").lines;
  if (list.empty() || list.size() > kMostTasks) {
    throw Error("TASK lists between 1 and " + std::to_string(kMostTasks) + " tasks");
  }
  for (const Line& line : list) graph.tasks.push_back(read_task(line, graph.tasks.size()));
  graph.communication = read_edges(message, "COMM", graph);
  graph.dependencies = read_edges(message, "DPND", graph);

  const auto task = [&](const Line& line) -> auto& {
    return graph.tasks[task_number(line, 0, graph)];
  };
  for (const Line& line : message.lines("PLAC")) {
    if (!std::exchange(task(line).later, false)) throw Error("only a NOPL task can be in PLAC");
    task(line).machine = line.word(1);
  }
  for (const Line& line : message.lines("ANYx")) task(line).anywhere = true;
  for (const Line& line : message.lines("MOVx")) task(line).movable = true;
  for (const Line& line : message.lines("SIZE")) task(line).input_bytes = line.number<uint64_t>(1);
  for (const Line& line : message.lines("RFUS")) {
    query.refusals.push_back(
        {task_number(line, 0, graph), line.word(1), line.choice<Refusal>(2, kRefusalNames)});
  }
  return query;
}

void write_placements(Message& message, std::span<const Placement> placements) {
  for (const Placement& placement : placements) {
    message.section("PLAC").add(placement.task,
                                placement.machine.empty() ? kLocal : placement.machine);
    message.section("WHYx").add(placement.task, placement.counted ? "counted" : "free",
                                prose(placement.reason).words_from(0));
  }
}

std::vector<Placement> read_placements(const Message& message) {
  std::vector<Placement> placements;
  std::map<size_t, size_t> index_of_task;
  for (const Line& line : message.lines("PLAC")) {
    if (!index_of_task.emplace(line.number<size_t>(0), placements.size()).second)
      throw Error("task " + line.word(0) + " is placed twice");
    const bool here = line.word(1) == kLocal || line.word(1) == message.from.machine;
    placements.push_back({line.number<size_t>(0), here ? "" : line.word(1)});
  }
  for (const Line& line : message.lines("WHYx")) {
    const auto found = index_of_task.find(line.number<size_t>(0));
    if (found == index_of_task.end()) throw Error("WHYx explains a task that was not placed");
    Placement& placement = placements[found->second];
    placement.counted = line.word(1) == "counted";
    placement.reason = join_words(line.words_from(2));
  }
  return placements;
}

Line usage_line(const Usage& usage) { return Line::of(usage.cpu_us, usage.wall_us, usage.peak_kb); }

Usage read_usage(const Line& line) {
  return {line.number<uint64_t>(0), line.number<uint64_t>(1), line.number<uint64_t>(2)};
}

}  // namespace lb::wire
