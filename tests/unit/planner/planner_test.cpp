#include <catch2/catch.hpp>

#include "planner/requests.hpp"
#include "planner/task_graph.hpp"

using namespace lb::planner;
using Edges = std::vector<Edge>;
using Kind = PipePlan::Kind;

namespace {

Task task(const std::string& program) { return {{program}}; }

std::vector<bool> later(const TaskGraph& graph) {
  std::vector<bool> flags;
  for (const Task& each : graph.tasks) flags.push_back(each.later);
  return flags;
}

}  // namespace

TEST_CASE("the paper's example: a pipeline, then a compiler") {
  std::vector<Pipeline> steps = {{{task("dtbl"), task("deqn"), task("ditroff")}}, {{task("cc")}}};
  const TaskGraph graph = build_graph(steps);
  CHECK(later(graph) == std::vector{false, false, false, true});
  CHECK(graph.communication == Edges{{0, 1}, {1, 2}});
  CHECK(graph.dependencies == Edges{{0, 3}, {1, 3}, {2, 3}});

  steps[0].background = true;
  CHECK(later(build_graph(steps)) == std::vector<bool>(4, false));
  CHECK(build_graph(steps).dependencies.empty());
}

TEST_CASE("nothing waits for a background step in the middle") {
  const std::vector<Pipeline> steps = {
      {{task("a")}}, {{task("b")}, true}, {{task("c")}}, {{task("d")}}};
  CHECK(build_graph(steps).dependencies == Edges{{0, 1}, {0, 2}, {2, 3}});
}

TEST_CASE("what the shell runs itself is no task, but still comes between") {
  const std::vector<Pipeline> steps = {
      {{task("a"), std::nullopt, task("b")}}, {{std::nullopt}}, {{task("c")}}};
  const TaskGraph graph = build_graph(steps);
  CHECK(graph.communication.empty());
  CHECK(graph.dependencies == Edges{{0, 2}, {1, 2}});
}

TEST_CASE("each machine gets one request, with pipes of both kinds") {
  const std::vector<StagePlacement> stages = {{"b", true}, {"b", true}, {"c", true}, {"b", true}};
  const auto plans = plan_requests(stages, "job");
  REQUIRE(plans.size() == 2);
  CHECK(plans[0].stages == std::vector<size_t>{0, 1, 3});
  CHECK(plans[0].pipes == std::vector<PipePlan>{{Kind::kLocal, 0, 1},
                                                {Kind::kSource, 1, 0, "c", "job.1"},
                                                {Kind::kSink, 3, 0, "c", "job.2"}});
  CHECK(plans[1].pipes == std::vector<PipePlan>{{Kind::kSink, 2, 0, "b", "job.1"},
                                                {Kind::kSource, 2, 0, "b", "job.2"}});
}

TEST_CASE("a pipe goes through the origin beside a local or unsettled stage") {
  const std::vector<StagePlacement> stages = {{"b", true}, {"", true}, {"c", true}, {"d", false}};
  const auto plans = plan_requests(stages, "job");
  REQUIRE(plans.size() == 3);
  for (const MachinePlan& plan : plans) CHECK(plan.pipes.empty());
}
