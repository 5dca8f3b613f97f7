// Late binding, on machines that share their CPUs equally among their tasks.
#include <random>

#include "origin.hpp"

using namespace lb;
using namespace lb::daemons;
using namespace std::chrono_literals;
using planner::Task;

namespace {

constexpr double kEndless = 1e9;
constexpr double kAsleep = -1;
const Task kMine{{"/home/bin/mine"}};

struct Burst : Origin {
  struct Running {
    std::string machine;
    double work = 0;
    mutable double done = 0;
    Instant started;
  };

  void submit(const Task& task, double work, int count = 1, const std::string& script = "script") {
    while (count-- > 0) {
      const std::string job = std::to_string(++jobs);
      submitted[job] = {task, work};
      if (auto placed = scheduler.on_wait({{{task}}, job, directory}, script, now))
        start({job, *placed});
      admit();
    }
  }

  void start(const Grant& grant) {
    auto [task, work] = submitted.at(grant.job);
    task.machine = grant.placements.at(0).machine;
    scheduler.on_start({grant.job}, task, now);
    running[grant.job] = {task.machine.empty() ? "a" : task.machine, work, 0, now};
    ++started_on[running[grant.job].machine];
    order.push_back(grant.job);
  }

  void admit() {
    for (const Grant& grant : scheduler.admit(now)) start(grant);
  }

  void step() {
    constexpr auto kStep = 10ms;
    now += kStep;
    std::map<std::string, double> awake = owners_tasks;
    for (const auto& [job, task] : running) awake[task.machine] += task.work > 0 ? 1 : 0;
    const bool reports = now.time_since_epoch() % 250ms == 0ms;
    std::erase_if(running, [&](auto& each) {
      auto& [job, task] = each;
      const Load& load = loads.at(task.machine);
      if (task.work > 0)
        task.done += 0.01 * load.speed * std::min(1.0, load.ncpus / awake[task.machine]);
      const auto cpu_us = static_cast<uint64_t>(task.done / load.speed * 1e6);
      if (task.work < 0 ? now - task.started == 20ms : reports)
        scheduler.on_activity({job}, {task.work > 0, cpu_us}, now);
      if (task.work < 0 || task.done < task.work - 1e-9) return false;
      scheduler.on_end(
          {job}, now,
          {wire::Usage{cpu_us, static_cast<uint64_t>((now - task.started) / 1us), peak_kb}});
      return true;
    });
    for (auto& [machine, load] : loads) load.busy = std::min(awake[machine], load.ncpus);
    if (reports) report(loads);
    scheduler.on_tick(now);
    admit();
  }

  void pass(std::chrono::milliseconds time) {
    for (const Instant end = now + time; now < end;) step();
  }

  double seconds_to_finish() {
    const Instant began = now;
    while ((!running.empty() || scheduler.waiting() > 0) && now - began < 10min) step();
    return seconds_between(began, now);
  }

  void make_unequal() {
    report({{"a", {.ncpus = 0.2}},
            {"b", {.ncpus = 0.2}},
            {"c", {.ncpus = 0.4}},
            {"d", {.ncpus = 0.8}}});
  }

  std::map<std::string, std::pair<Task, double>> submitted;
  std::map<std::string, Running> running;
  std::map<std::string, double> owners_tasks;
  std::vector<std::string> order;
  Counts started_on;
  uint64_t peak_kb = 0;
};

}  // namespace

TEST_CASE_METHOD(Burst, "one background job runs on each CPU, and the rest wait in order") {
  submit(kMine, 1, 9);
  CHECK(started_on == Counts{{"a", 1}, {"b", 1}, {"c", 1}});
  CHECK(scheduler.waiting() == 6);
  CHECK(place(kMine).size() == 1);
  scheduler.on_withdrawal("10", now);
  scheduler.on_withdrawal("4", now);
  CHECK(seconds_to_finish() == Approx(3).margin(0.05));
  CHECK(order == std::vector<std::string>{"1", "2", "3", "5", "6", "7", "8", "9"});
}

TEST_CASE_METHOD(Burst, "equal jobs on unequal machines end as soon as they can") {
  const int count = GENERATE(range(2, 40));
  make_unequal();
  submit(kMine, 0.5, count);
  // The count-th earliest moment at which some machine can finish a job.
  std::vector<double> moments;
  for (const auto& [machine, load] : loads) {
    for (int i = 1; i <= count; ++i) moments.push_back(i * 0.5 / load.ncpus);
  }
  std::ranges::sort(moments);
  CAPTURE(count, started_on);
  CHECK(seconds_to_finish() < moments[count - 1] * 1.02 + 0.1);
}

TEST_CASE_METHOD(Burst, "faster CPUs get more") {
  report({{"a", {}}, {"b", {.speed = 3}}});
  submit(kMine, 0.6, 12);
  seconds_to_finish();
  CHECK(started_on == Counts{{"a", 3}, {"b", 9}});
}

TEST_CASE_METHOD(Burst, "jobs on large files go first, so that mixed ones end together") {
  std::mt19937 random(GENERATE(1, 2, 3, 4));
  make_unequal();
  double total = 0;
  for (int i = 0; i < 60; ++i) {
    const double work = i == 59 ? 3 : std::exp(static_cast<double>(random() % 400) / 100 - 4);
    total += work;
    submit({.words = kXz.words, .input_bytes = static_cast<uint64_t>(work * 2e6)}, work);
  }
  CHECK(seconds_to_finish() < 1.08 * total / 1.6);
}

TEST_CASE_METHOD(Burst, "a machine that its owner takes up gets less") {
  submit(kMine, 0.5, 30);
  pass(1s);
  owners_tasks["b"] = 7;
  // Three CPUs for a second, and then two and an eighth.
  CHECK(seconds_to_finish() < 1.08 * 12 / 2.125);
}

TEST_CASE_METHOD(Burst, "an owner gets CPUs back although our tasks had taken them all") {
  report({{"a", {}}, {"b", {.ncpus = 8}}});
  teach(kMine, {2'000'000});
  const auto tasks_on_b = [&] {
    return std::ranges::count(running, "b", [](const auto& each) { return each.second.machine; });
  };
  submit(kMine, 2, 300);
  pass(3s);
  REQUIRE(tasks_on_b() == 8);
  owners_tasks["b"] = 4;
  pass(15s);
  CHECK(tasks_on_b() <= 6);  // a smaller crowd cannot be told from noise
  owners_tasks["b"] = 0;
  pass(5s);
  CHECK(tasks_on_b() == 8);
}

TEST_CASE_METHOD(Burst, "sleeping tasks hold no slot, and a loop of them starts quickly") {
  submit({.words = {"/bin/sleep", "9"}, .anywhere = true}, kAsleep, 500);
  submit(kMine, 1, 5);
  pass(900ms);
  CHECK(running.size() == 503);
  CHECK(scheduler.waiting() == 2);
}

TEST_CASE_METHOD(Burst, "the slots double after every five seconds in which nothing ends") {
  submit(kMine, kEndless, 40);
  pass(100ms);
  for (const size_t expected : {3, 6, 12, 24, 40}) {
    CHECK(running.size() == expected);
    pass(5s);
  }
}

TEST_CASE_METHOD(Burst, "the slots do not double for tasks that are known to finish") {
  const Task task = GENERATE(kMine, kXz);
  teach(kMine, {60'000'000});
  submit(task, 60, 10);
  pass(50s);
  CHECK(running.size() == 3);
}

TEST_CASE_METHOD(Burst, "even a known task is doubted when it is long overdue") {
  teach(kMine, {2'000'000});
  submit(kMine, kEndless, 4);
  pass(11s);
  CHECK(running.size() == 4);
}

TEST_CASE_METHOD(Burst, "nothing is learnt from a task that may have been spinning") {
  submit(kMine, 5.1, 3);
  submit(kXz, 0.01);
  pass(6s);
  submit(kMine, kEndless, 20);
  const size_t before = running.size();
  pass(5100ms);
  CHECK(running.size() > before);
}

TEST_CASE_METHOD(Burst, "other scripts' tasks do not hide that one script is stuck") {
  submit(kMine, kEndless, 2, "stuck");
  submit(kXz, 0.2, 300, "busy");
  submit(kMine, kEndless, 6, "stuck");
  pass(21s);
  CHECK(std::ranges::count(running, kEndless, [](const auto& each) { return each.second.work; }) ==
        8);
}

TEST_CASE_METHOD(Burst, "a script's one job does not wait behind another's burst") {
  submit(kMine, 1, 100, "burst");
  submit(kMine, 1, 1, "modest");
  pass(1100ms);
  CHECK(contains(order, "101"));
}

TEST_CASE_METHOD(Burst, "tasks wait for memory, but not for ever") {
  report({{"a", {.freemem = 5000, .ncpus = 8}}, {"b", {.freemem = 1000, .ncpus = 8}}});
  teach(kMine, {1'000'000, 1'000'000, peak_kb = 2000});
  SECTION("while tasks end") {
    submit(kMine, 1, 6);
    CHECK(started_on == Counts{{"a", 2}});
    CHECK(seconds_to_finish() == Approx(3).margin(0.1));
  }
  SECTION("while they sleep") {
    submit(kMine, kAsleep, 6);
    pass(1s);
    CHECK(running.size() <= 3);
    pass(15s);
    CHECK(running.size() == 6);
  }
}

TEST_CASE_METHOD(Burst, "without loads, jobs wait for the origin and move when loads come") {
  const Loads all = loads;
  scheduler.on_loads({}, now);
  submit(kMine, 1, 6);
  CHECK(started_on == Counts{{"a", 1}});
  report(all);
  admit();
  CHECK(running.size() == 3);
}

TEST_CASE_METHOD(Burst, "only short jobs are sent ahead, to cover the time between two") {
  const double work = GENERATE(0.02, 0.5);
  teach(kMine, {static_cast<uint64_t>(work * 1e6)});
  const Task any{.words = kMine.words, .anywhere = true};
  const std::string machine = place(any);
  now += 1s;
  scheduler.on_end({"1"}, now, {wire::Usage{static_cast<uint64_t>(work * 1e6), 995'000}});
  submit(any, work, 50);
  CHECK(started_on[machine] == (work < 0.1 ? 2 : 1));
}

TEST_CASE_METHOD(Burst, "jobs are not sent to a machine whose own jobs are waiting") {
  const double work = GENERATE(0.02, 0.5);
  teach(kMine, {static_cast<uint64_t>(work * 1e6)});
  report({{"a", {}}, {"b", {.busy = 1, .queued = 1}}, {"c", {.busy = 1}}});
  submit(kMine, work, 50);
  CHECK(started_on.contains("c"));
  CHECK_FALSE(started_on.contains("b"));
}

TEST_CASE_METHOD(Burst, "a task's time on the way is not taken for time lost to others") {
  report({{"a", {}}, {"b", {.busy = 1}}});
  for (int round = 0; round < 20; ++round) {
    REQUIRE(place({.words = kMine.words, .anywhere = true}) == "b");
    now += 100ms;
    report(loads);
    scheduler.on_end({std::to_string(jobs)}, now, {wire::Usage{20'000, 20'000}});
  }
  CHECK(scheduler.machines().find("b")->others() == 0);
}

TEST_CASE_METHOD(Burst, "a job starts although loops of short commands keep every machine full") {
  report({{"a", {}}, {"b", {}}});
  const Task pinned{.words = kXz.words, .machine = "b", .input_bytes = 1000};
  for (int second = 0; second < 7; ++second) {
    for (const size_t loop : {0, 1, 2}) {
      scheduler.on_start({"loop" + std::to_string(second), loop}, pinned, now);
      scheduler.on_end({"loop" + std::to_string(second - 1), loop}, now);
    }
    if (second == 0) submit({.words = kMine.words, .anywhere = true}, kEndless);
    CHECK(running.size() == (second < 5 ? 0 : 1));
    pass(1s);
  }
}

TEST_CASE_METHOD(Burst, "a script's sleeping tasks do not cost it its turn") {
  submit({.words = {"/bin/sleep", "9"}, .anywhere = true}, kAsleep, 50, "sleepy");
  pass(1s);
  submit(kMine, 0.5, 100, "busy");
  submit(kMine, 0.5, 1, "sleepy");
  pass(600ms);
  CHECK(contains(order, "151"));
}

TEST_CASE_METHOD(Burst, "LB_ON=any leaves also behind a job that avoids the other machines") {
  teach(kMine, {20'000});
  report({{"a", {.ncpus = 2}}, {"b", {.busy = 1, .queued = 1}}});
  submit(kMine, 0.02, 20);
  submit({.words = kMine.words, .anywhere = true}, 0.02);
  seconds_to_finish();
  CHECK(started_on == Counts{{"a", 20}, {"b", 1}});
}
