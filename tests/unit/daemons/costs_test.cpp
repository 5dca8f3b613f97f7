#include <random>

#include "daemons/config/task_config.hpp"
#include "origin.hpp"
#include "planner/signature.hpp"
#include "remote/wire/codec.hpp"

using namespace lb;
using namespace lb::daemons;
using Catch::Contains;

namespace {

Profile profile(std::vector<std::string> words, uint64_t bytes = 1'000'000) {
  return Profile({.words = std::move(words), .input_bytes = bytes});
}

wire::Message stored(const CostTable& costs) {
  wire::Message message({"TIMx", "a"}, {"TIMx", "a"});
  costs.write_learnt(message);
  return wire::decode(wire::encode(message));
}

}  // namespace

TEST_CASE("an estimate is exact for known flags and sizes, and approximate for others") {
  CostTable costs;
  CHECK_FALSE(costs.estimate(profile({"/bin/xz", "f"})));
  costs.learn(profile({"/bin/xz", "f"}), {1'000'000, 2'000'000, 90'000});
  const auto alike = costs.estimate(profile({"/bin/xz", "other"}, 2'000'000));
  CHECK(alike->exact);
  CHECK(alike->usage.cpu_us == Approx(2e6).epsilon(0.02));
  CHECK(alike->usage.wall_us == Approx(4e6).epsilon(0.02));
  CHECK(alike->usage.peak_kb >= 90'000);
  CHECK_FALSE(costs.estimate(profile({"/bin/xz", "-9"}))->exact);
  CHECK_FALSE(costs.estimate(profile({"/bin/xz", "f"}, 1'000'000'000))->exact);
  CHECK_FALSE(costs.estimate(profile({"/bin/xz"}, 0))->exact);
}

TEST_CASE("costs need not grow in step with the input") {
  CostTable costs;
  costs.learn(profile({"/bin/cc"}, 1000), {300'000});
  costs.learn(profile({"/bin/cc"}, 1'000'000), {900'000});
  CHECK(costs.estimate(profile({"/bin/cc"}, 1000))->usage.cpu_us == 300'000);
  CHECK(costs.estimate(profile({"/bin/cc"}, 1'000'000))->usage.cpu_us == 900'000);
}

TEST_CASE("a number among the flags is believed once it has explained why runs differ") {
  const auto run = [](int seed, double size) {
    return profile({"/sim", "--seed=" + std::to_string(seed), std::to_string(size), "out1"}, 0);
  };
  CostTable costs;
  int seed = 0;
  for (const double size : {0.5, 0.1, 2.0, 0.3}) {
    const Lesson lesson{run(++seed, size), {static_cast<uint64_t>(size * 1e6) + 20'000}};
    const auto [told, usage] = read_lesson(lesson_line(lesson));
    costs.learn(told, usage);
  }
  const auto estimate = CostTable::read(stored(costs)).estimate(run(99, 7));
  CHECK(estimate->usage.cpu_us == Approx(7e6).epsilon(0.15));
  CHECK_FALSE(estimate->exact);
}

TEST_CASE("a counter among the flags changes no estimate") {
  const uint64_t longer = GENERATE(100'000, 900'000);
  CostTable costs;
  for (int round = 1; round <= 60; ++round)
    costs.learn(profile({"/job", std::to_string(round)}, 0), {round % 2 == 0 ? 100'000 : longer});
  CHECK(costs.estimate(profile({"/job", "61"}, 0))->usage.cpu_us ==
        costs.estimate(profile({"/job", "6100"}, 0))->usage.cpu_us);
}

TEST_CASE("a stored number betrays only its size") {
  CHECK(profile({"/job", "493817"}, 0).amounts.at(0).millionths ==
        profile({"/job", "490000"}, 0).amounts.at(0).millionths);
}

TEST_CASE("numbers and scripts tell runs apart, and runs that differ are not steady") {
  CostTable costs;
  for (int round = 0; round < 3; ++round) {
    costs.learn(profile({"/job", "20"}, 0), {20'000});
    costs.learn(profile({"/job", "5"}, 0), {500'000});
  }
  CHECK(costs.estimate(profile({"/job", "20"}, 0))->usage.cpu_us == 20'000);
  CHECK(costs.estimate(profile({"/job", "20"}, 0))->steady);
  CHECK_FALSE(costs.estimate(profile({"/job", "7"}, 0))->steady);
  CHECK(profile({"sh", "-c", "a; b"}).flags != profile({"sh", "-c", "a; c"}).flags);
  CHECK(profile({"xz", "-c", "my file.txt"}).flags == profile({"xz", "-c", "other"}).flags);
}

TEST_CASE("the table is bounded, and one program cannot fill it") {
  CostTable costs;
  costs.learn(profile({"/bin/xz"}), {1});
  for (int i = 0; i < 10'000; ++i) costs.learn(profile({"/job", std::to_string(i)}), {1});
  CHECK(costs.estimate(profile({"/bin/xz"})));
  CHECK(stored(costs).lines("KNOW").size() < 200);
  for (int i = 0; i < 2100; ++i) costs.learn(profile({std::to_string(i)}), {1});
  CHECK_FALSE(costs.estimate(profile({"/bin/xz"})));
  CHECK(stored(costs).lines("KNOW").size() == CostTable::kMostRecords);
}

TEST_CASE("what is stored in format 1 is read back, and holds no arguments") {
  CostTable costs;
  costs.learn(profile({"/my tool", "--token=secret"}), {5, 6, 7});
  CHECK(stored(CostTable::read(stored(costs))) == stored(costs));
  CHECK_THAT(wire::encode(stored(costs)), !Contains("secret"));
  CHECK(profile({"xz", "-9", "f"}).flags == 0xde38b917dde152c9);
}

TEST_CASE("what an admin gives serves until it has been seen") {
  const TaskConfig config = parse_task_config(
      "lbconfig tasks\r\n\r\ncommand xz -9\r\n\tcpu 2.5\r\n\tMemory 700000 # KiB\r\n input "
      "1000000\r\nend",
      "f");
  CostTable costs;
  costs.give(Profile(config.tasks.at(0).task), config.tasks[0].usage);
  const Profile asked = profile({"/usr/bin/xz", "-9", "f"});
  CHECK(costs.estimate(asked)->exact);
  CHECK(costs.estimate(asked)->usage.wall_us == 2'500'000);
  CHECK(costs.estimate(asked)->usage.peak_kb == 700'000);
  costs.learn(asked, {1000});
  CHECK(costs.estimate(asked)->usage.cpu_us == 1000);
}

TEST_CASE("a faulty task file is named by line and cause") {
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {"CPU 1", "f:2: expected COMMAND, not 'CPU'"},
      {"COMMAND xz\nWALL 1", "f:2: this COMMAND has no CPU line"},
      {"COMMAND xz\nCPU 2s", "f:3: CPU takes one number, without a unit"},
      {"COMMAND xz\nCPU nan", "f:3: CPU takes one number, without a unit"},
      {"COMMAND xz\nCPU 1\nCPU 2", "f:4: a second CPU for one COMMAND"},
      {"COMMAND xz\nDISK 1", "f:3: 'DISK' is none of COMMAND, CPU, WALL, MEMORY and INPUT"},
  }));
  CHECK_THROWS_WITH(parse_task_config("LBCONFIG TASKS\n" + body + "\nEND\n", "f"), message);
}

TEST_CASE("any task file is either read or refused at a line") {
  constexpr const char* kLines[] = {"COMMAND xz", "COMMAND", "CPU 1",    "CPU -1", "CPU 1e400",
                                    "WALL 0.5",   "INPUT 9", "MEMORY x", "",       "END"};
  std::mt19937 random(1987);
  int read = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = "LBCONFIG TASKS\n";
    for (auto count = random() % 4; count > 0; --count)
      (text += kLines[random() % std::size(kLines)]) += '\n';
    try {
      for (const auto& known : parse_task_config(text + "END\n", "f").tasks)
        read += known.usage.cpu_us == 1'000'000 ? 1 : -1000;
    } catch (const ConfigError& error) {
      REQUIRE_THAT(error.what(), Catch::Matches("f:[0-9]: .+"));
    }
  }
  CHECK(read > 0);
}
