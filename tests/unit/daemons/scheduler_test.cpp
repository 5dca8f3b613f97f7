#include "daemons/policy/scheduler.hpp"

#include <catch2/catch.hpp>

#include "daemons/policy/turnstile.hpp"
#include "fake_programs.hpp"

using namespace lb;
using namespace lb::daemons;
using namespace std::chrono_literals;
using planner::Task;
using wire::Refusal;
using Counts = std::map<std::string, int>;

namespace {

const Task kXz{.words = {"/usr/bin/xz", "f"}, .input_bytes = 1'000'000};

struct Origin {
  Origin() {
    scheduler.on_config({.eligible = {{"xz"}, {"sort"}, {"mine"}}, .placement = {"b", "c"}});
    scheduler.on_loads({{"a", {}}, {"b", {}}, {"c", {}}, {"stranger", {}}});
  }

  std::string place(const Task& task, std::vector<wire::RefusedSend> refusals = {}) {
    const wire::Query query{{{task}}, std::to_string(++jobs), directory, std::move(refusals)};
    const std::string machine = scheduler.on_query(query, now).at(0).machine;
    return machine.empty() ? "a" : machine;
  }

  Counts burst(const Task& task, int size) {
    Counts counts;
    while (size-- > 0) ++counts[place(task)];
    return counts;
  }

  Scheduler scheduler{"a", fake_program};
  Instant now;
  std::string directory = "/home";
  int jobs = 0;
};

}  // namespace

TEST_CASE_METHOD(Origin, "a lone command stays, and a burst spreads over PLACEMENT") {
  CHECK(place(kXz) == "a");
  CHECK(burst(kXz, 8) == Counts{{"a", 2}, {"b", 3}, {"c", 3}});
}

TEST_CASE_METHOD(Origin, "the origin takes less of a long burst, since it has to send the rest") {
  const Counts counts = burst(kXz, 300);
  CHECK(counts.at("a") + 3 < counts.at("b"));
}

TEST_CASE_METHOD(Origin, "machines get work in proportion to their CPUs") {
  scheduler.on_loads({{"a", {.ncpus = 0.5}}, {"b", {.ncpus = 1}}, {"c", {.ncpus = 2}}});
  CHECK(burst({.words = kXz.words, .input_bytes = 100'000'000}, 70) ==
        Counts{{"a", 10}, {"b", 20}, {"c", 40}});
}

TEST_CASE_METHOD(Origin, "a large input counts for more") {
  CHECK(place({.words = kXz.words, .input_bytes = 100'000'000}) == "a");
  CHECK(burst(kXz, 10) == Counts{{"b", 5}, {"c", 5}});
}

TEST_CASE_METHOD(Origin, "others' load is avoided") {
  scheduler.on_loads({{"a", {.busy = 1}}, {"b", {.busy = 1}}, {"c", {}}});
  CHECK(place(kXz) == "c");
}

TEST_CASE_METHOD(Origin, "a placement lapses unless it runs, and then counts until it ends") {
  CHECK(place(kXz) == "a");
  now += 1min;
  CHECK(place(kXz) == "a");
  scheduler.on_start({"2", 0}, {.words = kXz.words, .machine = "LOCL"}, now);
  now += 1min;
  CHECK(place(kXz) == "b");
  scheduler.on_end({"2", 0});
  CHECK(place(kXz) == "a");
}

TEST_CASE_METHOD(Origin, "tasks that others have placed count too") {
  CHECK(scheduler.on_query({{{{.words = kXz.words, .machine = "b"}}}, "pinned"}, now).empty());
  CHECK(burst(kXz, 2) == Counts{{"a", 1}, {"c", 1}});
}

TEST_CASE_METHOD(Origin, "only eligible programs move, unless the user insists") {
  CHECK(burst({{"/bin/hostname"}}, 3) == Counts{{"a", 3}});
  CHECK(burst({{"/home/./sort"}}, 3) == Counts{{"a", 3}});
  CHECK(burst({{"/home/bin/mine"}}, 3).size() == 3);
  CHECK(burst({.words = {"/bin/hostname"}, .anywhere = true}, 4) == Counts{{"b", 2}, {"c", 2}});
}

TEST_CASE_METHOD(Origin, "without loads or a send file, all stays") {
  const bool has_loads = GENERATE(true, false);
  has_loads ? scheduler.on_config({}) : scheduler.on_loads({});
  CHECK(burst({.words = kXz.words, .anywhere = true}, 3) == Counts{{"a", 3}});
}

TEST_CASE_METHOD(Origin, "a command that is known to be too short stays") {
  scheduler.on_usage(kXz, {.cpu_us = 500});
  CHECK(burst(kXz, 3) == Counts{{"a", 3}});
  CHECK(burst({.words = kXz.words, .input_bytes = 1'000'000'000}, 3).size() == 3);
}

TEST_CASE_METHOD(Origin, "a refusal is remembered as far as it reaches") {
  const Task any{.words = kXz.words, .anywhere = true};
  CHECK(place(any, {{0, "b", Refusal::kDirectory}}) == "c");
  CHECK(place(any) == "c");
  directory = "/elsewhere";
  CHECK(place(any) == "b");
  CHECK(place(any, {{0, "b", Refusal::kHard}, {0, "c", Refusal::kFiles}}) == "a");
  now += 30s;
  CHECK(burst(any, 2) == Counts{{"c", 2}});
  now += 31s;
  CHECK(place(any) == "b");
}

TEST_CASE_METHOD(Origin, "a machine that keeps refusing is tried less often") {
  const Task any{.words = kXz.words, .anywhere = true};
  for (const auto pause : {1s, 2s, 4s, 8s, 8s}) {
    place(any, {{0, "b", Refusal::kSoft}});
    now += pause - 1ms;
    CHECK(place(any, {{0, "c", Refusal::kFiles}}) == "a");
    now += 1ms;
    CHECK(place(any, {{0, "c", Refusal::kFiles}}) == "b");
  }
}

TEST_CASE_METHOD(Origin, "the origin's share of a burst waits only while the rest is sent out") {
  Turnstile turnstile;
  std::vector<size_t> started;
  for (size_t i = 0; i < 4; ++i)
    turnstile.arrive({"here", i}, [&started, i] { started.push_back(i); });
  place({.words = kXz.words, .anywhere = true});
  now += 1s;
  turnstile.admit(scheduler.whole_cpus(), scheduler.is_sending(now));
  CHECK(started == std::vector<size_t>{0});
  turnstile.leave({"here", 1});
  turnstile.leave({"here", 0});
  turnstile.admit(scheduler.whole_cpus(), scheduler.is_sending(now));
  CHECK(started == std::vector<size_t>{0, 2});
  scheduler.on_start({"1", 0}, {.words = kXz.words, .machine = "b"}, now);
  turnstile.admit(scheduler.whole_cpus(), scheduler.is_sending(now));
  CHECK(started == std::vector<size_t>{0, 2, 3});
}

TEST_CASE("costs are exact for known flags, approximate for others, and bounded") {
  CostTable costs;
  CHECK_FALSE(costs.estimate(kXz));
  costs.learn(kXz, {.cpu_us = 1'000'000});
  CHECK(costs.estimate({{"/usr/bin/xz", "other"}})->exact);
  CHECK_FALSE(costs.estimate({{"/usr/bin/xz", "-9"}})->exact);
  CHECK(costs.estimate({.words = kXz.words, .input_bytes = 2'000'000})->usage.cpu_us ==
        Approx(2e6).epsilon(0.02));
  for (int i = 0; i < 5000; ++i) costs.learn({{std::to_string(i)}}, {});
  CHECK_FALSE(costs.estimate(kXz));
}
