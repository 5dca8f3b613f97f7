#include "daemons/policy/published/published.hpp"

#include <catch2/catch.hpp>

using namespace lb;
using namespace lb::daemons;
using Catch::Contains;
using Counts = std::map<std::string, int>;

namespace {

SendConfig placement(const std::string& lines) {
  return parse_send_config("LBCONFIG SEND\nPLACEMENT\n" + lines + "\nEND\n", "f");
}

// The origin is a. What is placed waits in its machine's queue.
struct Bench {
  Bench(const std::string& lines, const Loads& loads)
      : policy(published_policy(placement(lines), links)) {
    machines.set_loads(loads, now);
  }

  void queue(const std::string& name, size_t tasks) {
    machines.change(name, [&](Machine& machine) { machine.queued_tasks += tasks; });
  }

  std::string place(Job job = {{{{.work = 1}}}}) {
    job.may_use = [&](size_t /*task*/, const Machine& machine) { return machine.name() != barred; };
    const Machine* chosen = policy->place(job, machines, now).back();
    if (chosen != nullptr) queue(chosen->name(), 1);
    return chosen != nullptr ? chosen->name() : "none";
  }

  Counts burst(int size) {
    Counts counts;
    while (size-- > 0) ++counts[place()];
    return counts;
  }

  Links links;
  std::unique_ptr<Policy> policy;
  Machines machines{"a"};
  Instant now{std::chrono::hours(1)};
  std::string barred;
};

const Loads kThree{{"a", {}}, {"b", {}}, {"c", {}}};

}  // namespace

TEST_CASE("the send file names a policy, groups and a way for loads") {
  CHECK(placement("MACHINE *").policy == PolicyKind::kDefault);
  const SendConfig config = placement("policy EDBA-PM\nGROUP x a B\nGROUP X c\nLOADS\njelasity");
  CHECK(config.policy == PolicyKind::kEdbaPm);
  CHECK(config.groups == std::map<std::string, std::string>{{"a", "x"}, {"b", "x"}, {"c", "x"}});
  CHECK(config.placement.empty());
  CHECK(config.loads.scheme == Scheme::kJelasity);
  for (const auto& [lines, complaint] : std::map<std::string, std::string>{
           {"POLICY best", "f:3: 'best' is not a policy; there are default, round-robin"},
           {"POLICY", "f:3: POLICY takes one name"},
           {"POLICY nlba dba", "f:3: POLICY takes one name"},
           {"POLICY nlba\nPOLICY dba", "f:4: POLICY appears twice"},
           {"ELIGIBLE\nPOLICY nlba", "f:4: POLICY belongs under PLACEMENT"},
           {"GROUP x", "f:3: GROUP takes a name"},
           {"GROUP x *", "f:3: a GROUP takes no *"},
           {"GROUP x a\nGROUP y a", "f:4: 'a' is in the group 'x' already"},
           {"LOADS", "f:3: LOADS takes one of"},
           {"LOADS broadcast 10.0.0.256 5000", "f:3: broadcast needs"},
           {"LOADS broadcast 10.0.0.255 65536", "f:3: broadcast needs"}})
    CHECK_THROWS_WITH(placement(lines), Contains(complaint));
}

TEST_CASE("no policy uses a machine that it may not") {
  for (const std::string_view name : std::span(kPolicyNames).subspan(1)) {
    CAPTURE(name);
    Bench bench("POLICY " + std::string(name), kThree);
    bench.barred = "b";
    CHECK(bench.burst(20) == Counts{{"a", 10}, {"c", 10}});
    bench.machines.set_loads({{"a", {}}}, bench.now);
    bench.barred = "a";
    CHECK(bench.place() == "none");
  }
}

TEST_CASE("round robin heeds no load") {
  Bench bench("POLICY round-robin", {{"a", {}}, {"b", {.busy = 1}}, {"c", {.ncpus = 8}}});
  for (const char* next : {"a", "b", "c", "a"}) CHECK(bench.place() == next);
}

TEST_CASE("nlba takes the most free CPU, and counts what it has just placed") {
  Bench bench("POLICY nlba", {{"a", {.busy = 0.9}}, {"b", {.busy = 0.2}}, {"c", {.busy = 0.2}}});
  for (const char* next : {"b", "c", "a"}) CHECK(bench.place() == next);
}

TEST_CASE("biases share tasks first among groups and then within them") {
  Bench even("POLICY dba\nGROUP pair b c", kThree);
  CHECK(even.burst(40) == Counts{{"a", 20}, {"b", 10}, {"c", 10}});

  Bench queued("POLICY dba", kThree);
  queued.queue("b", 5);
  CHECK(queued.burst(50) == Counts{{"a", 20}, {"b", 10}, {"c", 20}});

  // Load states of 0 and (0 + 25) / 2.
  const Loads warm{{"a", {}}, {"b", {.busy = 0.25}}};
  CHECK(Bench("POLICY dba", warm).burst(150) == Counts{{"a", 75}, {"b", 75}});
  CHECK(Bench("POLICY edba-cpu", warm).burst(150) == Counts{{"a", 80}, {"b", 70}});
}

TEST_CASE("mlsrr takes the shortest queue of the least loaded group") {
  Bench bench("POLICY mlsrr\nGROUP pair b c", kThree);
  bench.queue("a", 2);
  bench.queue("b", 6);
  CHECK(bench.place() == "a");
  bench.queue("a", 1);
  CHECK(bench.place() == "c");
}

TEST_CASE("edba-pm moves waiting tasks past the threshold, within their group") {
  const Loads four{{"a", {}}, {"b", {}}, {"c", {}}, {"d", {}}};
  Bench bench("POLICY edba-pm\nGROUP apart d", four);
  bench.machines.change("a", [&](Machine& machine) {
    for (int i = 0; i < 3; ++i) machine.move_in({}, true, bench.now);
  });
  CHECK(bench.policy->rebalance(bench.machines, bench.now).empty());
  bench.queue("a", 6);
  Counts moved;
  for (const Transfer& transfer : bench.policy->rebalance(bench.machines, bench.now))
    moved[transfer.from->name() + transfer.to->name()] += static_cast<int>(transfer.tasks);
  CHECK(moved == Counts{{"ab", 3}, {"ac", 3}});

  Bench plain("POLICY dba", four);
  plain.queue("a", 9);
  CHECK(plain.policy->rebalance(plain.machines, plain.now).empty());
}

TEST_CASE("hsweb weighs computing against the links") {
  const Loads loads{{"a", {.busy = 1}}, {"b", {}}, {"c", {.speed = 4}}, {"d", {.speed = 5}}};
  const auto choice = [&](Job job) {
    Bench bench("POLICY hsweb\nGROUP far c d", loads);
    bench.links = {{"b", {0.0001, 100e6}}, {"c", {0.05, 1e6}}};  // d is taken to be like c
    for (Job::Task& task : job.tasks) {
      if (task.demand.work == 0) task.machine = bench.machines.find("b");
    }
    return bench.place(job);
  };
  CHECK(choice({{{{.work = 10}}}}) == "d");
  CHECK(choice({{{{.work = 0.05}}}}) == "b");
  CHECK(choice({{{{.work = 0.0001}}}}) == "a");
  CHECK(choice({{{{.work = 10, .input_bytes = 100'000'000}}}}) == "b");
  CHECK(choice({{{}, {{.work = 10}}}, {{0, 1, 100e6}}}) == "b");
}
