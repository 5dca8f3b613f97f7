#include "origin.hpp"

using namespace lb;
using namespace lb::daemons;
using namespace std::chrono_literals;
using planner::Task;
using wire::Refusal;
using Names = std::vector<std::string>;

TEST_CASE_METHOD(Origin, "a lone command stays, and a burst spreads over PLACEMENT") {
  CHECK(place(kXz) == "a");
  CHECK(burst(kXz, 8) == Counts{{"a", 2}, {"b", 3}, {"c", 3}});
}

TEST_CASE_METHOD(Origin, "machines get work in proportion to their CPUs") {
  report({{"a", {.ncpus = 0.5}}, {"b", {.ncpus = 1}}, {"c", {.ncpus = 2}}});
  CHECK(burst({.words = kXz.words, .input_bytes = 100'000'000}, 70) ==
        Counts{{"a", 10}, {"b", 20}, {"c", 40}});
}

TEST_CASE_METHOD(Origin, "others' load is avoided") {
  report({{"a", {.busy = 1}}, {"b", {.busy = 1}}, {"c", {}}});
  CHECK(place(kXz) == "c");
}

TEST_CASE_METHOD(Origin, "a placement lapses unless it runs, and then counts until it ends") {
  CHECK(place(kXz) == "a");
  now += 1min;
  CHECK(place(kXz) == "a");
  scheduler.on_start({"2", 0}, {.words = kXz.words, .machine = "LOCL"}, now);
  now += 1min;
  CHECK(place(kXz) == "b");
  scheduler.on_end({"2", 0}, now);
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
  has_loads ? scheduler.on_config({}, now) : report({});
  CHECK(burst({.words = kXz.words, .anywhere = true}, 3) == Counts{{"a", 3}});
}

TEST_CASE_METHOD(Origin, "a command that is known to be too short stays") {
  teach(kXz, {.cpu_us = 500});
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

TEST_CASE_METHOD(Origin, "a machine that is full has room again when a task of ours ends there") {
  const Task any{.words = kXz.words, .anywhere = true};
  scheduler.on_start({"first", 0}, {.words = kXz.words, .machine = "b"}, now);
  CHECK(place(any, {{0, "b", Refusal::kSoft}}) == "c");
  CHECK(burst(any, 3) == Counts{{"c", 3}});
  scheduler.on_end({"first", 0}, now);
  CHECK(burst(any, 3) == Counts{{"b", 1}, {"c", 2}});
}

TEST_CASE_METHOD(Origin, "a machine that keeps refusing is tried less often") {
  const Task any{.words = kXz.words, .anywhere = true};
  for (const auto pause : {1s, 2s, 4s, 8s, 8s}) {
    place(any, {{0, "b", Refusal::kSoft}});
    now += pause - 1ms;
    CHECK(place(any, {{0, "c", Refusal::kFiles}}) == "a");
    now += 1ms;
    CHECK(place(any, {{0, "c", Refusal::kFiles}}) == "b");
    scheduler.on_withdrawal(std::to_string(jobs), now);
  }
}

TEST_CASE_METHOD(Origin, "a lone command goes to a faster machine, but not to one barely so") {
  report({{"a", {}}, {"b", {.speed = 1.1}}});
  CHECK(place(kXz) == "a");
  now += 1min;
  report({{"a", {}}, {"b", {.speed = 1.1}}, {"c", {.speed = 1.5}}});
  CHECK(place(kXz) == "c");
}

TEST_CASE_METHOD(Origin, "a machine without the memory is passed over") {
  teach(kXz, {1'000'000, 1'000'000, 700'000});
  report({{"a", {.freemem = 500'000}}, {"b", {.freemem = 500'000}}, {"c", {.freemem = 1'500'000}}});
  CHECK(burst(kXz, 2) == Counts{{"c", 2}});
}

TEST_CASE_METHOD(Origin,
                 "stages spread if they compute, and stay together if they only move bytes") {
  const Task first{.words = {"/usr/bin/xz", "-d", "f"}, .input_bytes = 1'000'000'000};
  const Task second{.words = {"/usr/bin/sort"}, .input_bytes = first.input_bytes};
  const uint64_t cpu_us = GENERATE(1'000'000, 100'000'000);
  teach(first, {cpu_us});
  teach(second, {cpu_us});
  report({{"a", {.busy = 1}}, {"b", {}}, {"c", {}}});
  const Names placed = place_all({{first, {second.words}}, {{0, 1}}});
  CHECK_FALSE(contains(placed, "a"));
  CHECK((placed[0] == placed[1]) == (cpu_us == 1'000'000));
}

TEST_CASE_METHOD(Origin, "a stage stays with a local neighbour that gives it much") {
  const Task sort{.words = {"/usr/bin/sort"}, .input_bytes = 1'000'000'000};
  const Task cat{.words = {"/bin/cat", "f"}, .input_bytes = sort.input_bytes};
  teach(sort, {1'000'000});
  teach(cat, {500'000});
  CHECK(place_all({{cat, {sort.words}}, {{0, 1}}}) == Names{"a", "a"});
}

TEST_CASE_METHOD(Origin, "a command makes way for NOPL tasks that will run beside it") {
  const Task local{.words = {"/bin/make"}, .later = true};
  teach(local, {5'000'000});
  SECTION("one that cannot leave") { CHECK(place_all({{kXz, local}}) != Names{"a"}); }
  SECTION("but not one that waits for its end") {
    CHECK(place_all({{kXz, local}, {}, {{0, 1}}}) == Names{"a"});
  }
  SECTION("a heavier one, which should have the fast machine") {
    report({{"a", {}}, {"b", {.speed = 1.5}}});
    CHECK(place_all({{kXz, {.words = kXz.words, .later = true, .input_bytes = 50'000'000}}}) ==
          Names{"a"});
  }
}
