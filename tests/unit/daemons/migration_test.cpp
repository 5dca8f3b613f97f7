#include "daemons/policy/migration.hpp"

#include <catch2/catch.hpp>

#include "planner/checkpoints.hpp"

using namespace lb::daemons;

namespace {

struct Pool {
  Pool() { machines.set_loads({{"a", {}}, {"b", {}}, {"c", {}}}, now); }

  void add_tasks(const std::string& name, int count) {
    while (count-- > 0)
      machines.change(name, [&](Machine& machine) { machine.move_in({}, true, now); });
  }

  Migrant task_on(const std::string& host) {
    return {*machines.find(host), 60, 1, true, false, [](const Machine&) { return true; }};
  }

  std::string advice(const Migrant& task, double chance = 0) {
    const Machine* destination = migration.destination(task, machines, now, chance);
    return destination != nullptr ? destination->name() : "stay";
  }

  Machines machines{"a"};
  Migration migration;
  Instant now = Instant() + std::chrono::hours(1);
};

}  // namespace

TEST_CASE_METHOD(Pool, "a task moves only if it would end clearly sooner") {
  add_tasks("a", 1);
  add_tasks("b", 1);
  CHECK(advice(task_on("b")) == "stay");

  machines.set_load("b", {.busy = 1}, now);
  add_tasks("b", 1);
  Migrant task = task_on("b");
  SECTION("as when it shares its CPU") { CHECK(advice(task) == "c"); }
  SECTION("not if the move takes too long") {
    task.move_seconds = 25;
    CHECK(advice(task) == "stay");
  }
  SECTION("not if it needs no CPU") {
    task.awake = false;
    CHECK(advice(task) == "stay");
  }
  SECTION("not to a machine that is barred") {
    task.may_use = [](const Machine& machine) { return machine.name() != "c"; };
    CHECK(advice(task) == "stay");
  }
}

TEST_CASE_METHOD(Pool, "a faster machine draws a task") {
  add_tasks("a", 1);
  machines.set_load("c", {.speed = 2}, now);
  CHECK(advice(task_on("a")) == "c");
}

TEST_CASE_METHOD(Pool, "a task leaves a draining host even for a worse one") {
  add_tasks("a", 5);
  add_tasks("b", 1);
  add_tasks("c", 3);
  Migrant task = task_on("b");
  task.must_leave = true;
  CHECK(advice(task) == "c");
  task.may_use = [](const Machine&) { return false; };
  CHECK(advice(task) == "stay");
}

TEST_CASE_METHOD(Pool, "tasks that ask at once do not move as a herd") {
  add_tasks("a", 9);
  std::map<std::string, int> counts;
  for (int task = 0; task < 9; ++task) ++counts[advice(task_on("a"))];
  CHECK(counts == std::map<std::string, int>{{"b", 3}, {"c", 3}, {"stay", 3}});

  // None of them went after all.
  now += std::chrono::seconds(5);
  CHECK(advice(task_on("a")) != "stay");
}

TEST_CASE("equal machines are drawn by lot") {
  std::set<std::string> chosen;
  for (const double chance : {0.0, 0.4, 0.6, 1.0}) {
    Pool pool;
    pool.add_tasks("a", 2);
    chosen.insert(pool.advice(pool.task_on("a"), chance));
  }
  CHECK(chosen == std::set<std::string>{"b", "c"});
}

TEST_CASE("a mean of 30 seconds gives the paper's pauses") {
  CHECK(lb::planner::pause_before_checkpoint(30, 0) == 20);
  CHECK(lb::planner::pause_before_checkpoint(30, 1) == 40);
}
