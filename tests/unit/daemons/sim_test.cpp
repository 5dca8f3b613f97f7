#include <catch2/catch.hpp>

#include "daemons/sim/replay.hpp"
#include "daemons/sim/simulation.hpp"

using namespace lb;
using namespace lb::daemons;
using namespace lb::daemons::sim;
using Catch::Contains;

namespace {

Outcome run(const std::string& text, PolicyKind policy = PolicyKind::kDefault, uint64_t seed = 1) {
  return simulate(parse_scenario(text, "f", seed), policy, seed);
}

constexpr std::string_view kEverything = R"(MACHINE a cpus=0.5
MACHINE b count=2 speed=2 group=far
NETWORK between latency=1e-2 bandwidth=1e6
OWNER b1 busy=2 start=1 end=9
TASKS 12 cpu=exp:1 every=0-0.2 bytes=1e3-2e3 from=b2
TASKS 2 cpu=5 start=3 waits=no movable=1-2 move=0.1
UNTIL 900
)";

}  // namespace

TEST_CASE("a machine shares its CPUs among its processes") {
  CHECK(run("MACHINE a speed=2\nTASKS 1 cpu=10").makespan == Approx(5));
  CHECK(run("MACHINE a cpus=4\nTASKS 1 cpu=10").makespan == Approx(10));
  CHECK(run("MACHINE a\nTASKS 3 cpu=1 waits=no").mean_response == Approx(3));
  CHECK(run("MACHINE a\nTASKS 3 cpu=1").mean_response == Approx(2).margin(0.01));
  CHECK(run("MACHINE a\nOWNER a busy=3 end=4\nTASKS 1 cpu=2").makespan == Approx(5));
  const Outcome cut = run("MACHINE a\nTASKS 9 cpu=1\nUNTIL 4.5");
  CHECK(cut.finished == 4);
  CHECK(cut.makespan == 4.5);
}

TEST_CASE("sending costs the link's time") {
  const Outcome outcome =
      run("MACHINE a\nMACHINE b group=far\nNETWORK between latency=1 bandwidth=1e6\n"
          "TASKS 2 cpu=1 bytes=3e6",
          PolicyKind::kRoundRobin);
  CHECK(outcome.makespan == Approx(1 + 3 + 1 + 1).margin(0.01));
}

TEST_CASE("on unequal machines the default is near the ideal, and round robin is not") {
  const std::string text =
      "MACHINE a b cpus=0.2\nMACHINE c cpus=0.4\nMACHINE d cpus=0.8\nTASKS 64 cpu=0.5";
  CHECK(run(text).makespan < 1.1 * 20);
  CHECK(run(text, PolicyKind::kRoundRobin).makespan == Approx(40).epsilon(0.01));
  CHECK(run(text, PolicyKind::kEdbaPm).makespan < 0.7 * run(text, PolicyKind::kDba).makespan);
}

TEST_CASE("a movable task leaves a machine whose owner has come") {
  const std::string text = "MACHINE a b\nOWNER a busy=3 start=10\nTASKS 1 cpu=100";
  CHECK(run(text).makespan == Approx(370));
  const Outcome moving = run(text + " movable=2-4 move=1");
  CHECK(moving.moves == 1);
  CHECK(moving.makespan < 110);
}

TEST_CASE("years of simulated time take few steps") {
  CHECK(run("MACHINE a b\nOWNER a\nTASKS 9 cpu=1e6 every=1e6").finished == 9);
  CHECK(run("MACHINE a\nOWNER a busy=4096\nTASKS 1 cpu=1e8").makespan == 1e9);
}

TEST_CASE("a scenario's errors name the line and the cause") {
  for (const auto& [line, complaint] : std::map<std::string, std::string>{
           {"HOST b", "expected MACHINE"},
           {"MACHINE a", "'a' is named twice"},
           {"MACHINE b cpus=0", "cpus= needs a number from 0.01"},
           {"MACHINE b cpus=nan", "cpus= needs a number"},
           {"MACHINE b cores=2", "'cores=2': MACHINE has only count, cpus"},
           {"MACHINE b count=10000", "a pool has at most 10000"},
           {"OWNER z", "no MACHINE line above names 'z'"},
           {"OWNER a start=5 end=4", "end= needs a number from 5"},
           {"TASKS 1.5 cpu=1", "a count must be a whole"},
           {"TASKS 1e9 cpu=1", "TASKS needs one number of tasks"},
           {"TASKS 1", "TASKS needs cpu="},
           {"TASKS 1 cpu=2-1", "cpu= needs N, MIN-MAX or exp:MEAN"},
           {"TASKS 1 cpu=1 cpu=2", "cpu= appears twice"},
           {"TASKS 1 cpu=1 movable=0", "movable= needs at least"}})
    CHECK_THROWS_WITH(parse_scenario("MACHINE a\n" + line, "f", 1), Contains("f:2: " + complaint));
}

TEST_CASE("a damaged scenario is refused, or runs the same way twice") {
  std::mt19937 random(3);
  int accepted = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text(kEverything);
    constexpr std::string_view kLetters = " \n=-:.e019#a";
    text.replace(random() % text.size(), random() % 3, 1, kLetters[random() % kLetters.size()]);
    CAPTURE(text);
    const auto policy = static_cast<PolicyKind>(round % std::size(kPolicyNames));
    try {
      const Scenario scenario = parse_scenario(text, "f", 1);
      if (!flaw_in(scenario, policy).empty()) continue;
      const Outcome outcome = simulate(scenario, policy, 1);
      REQUIRE(outcome.progress.points == simulate(scenario, policy, 1).progress.points);
      REQUIRE((outcome.finished == scenario.tasks.size() || outcome.makespan <= scenario.until));
      ++accepted;
    } catch (const ConfigError& error) {
      REQUIRE_THAT(error.what(), Catch::StartsWith("f:"));
    }
  }
  CHECK(accepted > 30);
}

TEST_CASE("a replay takes the tasks that ended, once each") {
  const TaskRecord first{.id = "1",
                         .receiver = "b",
                         .origin = "a",
                         .command = "xz",
                         .outcome = "exit",
                         .start_us = 7'000'000,
                         .cpu_us = 2'000'000};
  TaskRecord second = first;
  second.id = "2";
  second.start_us = 5'000'000;
  TaskRecord running = first;
  running.id = "3";
  running.outcome = "";
  Scenario scenario;
  add_replay(scenario, {first, second, first, running});
  REQUIRE(scenario.tasks.size() == 2);
  CHECK(scenario.tasks[1].arrival == 2);
  CHECK(scenario.machines.size() == 2);
  CHECK(simulate(scenario, PolicyKind::kNlba, 1).makespan == Approx(4).margin(0.01));
  CHECK_THROWS_WITH(add_replay(scenario, {running}), Contains("no task that has ended"));
}
