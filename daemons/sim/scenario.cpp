#include "daemons/sim/scenario.hpp"

#include <cmath>

#include "daemons/sim/settings.hpp"
#include "remote/pool/machine_dir.hpp"

namespace lb::daemons::sim {
namespace {

constexpr double kMostBytes = 1e13;
constexpr double kShortestCheckpointGap = 0.1;

class Reader {
 public:
  explicit Reader(uint64_t seed) : random_(seed) {}

  void read(const ConfigLine& line) {
    if (line.keyword == "MACHINE") return read_machines(line);
    if (line.keyword == "OWNER") return read_owner(line);
    if (line.keyword == "NETWORK") return read_network(line);
    if (line.keyword == "TASKS") return read_tasks(line);
    if (line.keyword != "UNTIL") {
      line.place.fail("expected MACHINE, OWNER, NETWORK, TASKS or UNTIL, not " +
                      in_quotes(line.keyword));
    }
    scenario_.until = Settings(line, {}).sole_number("seconds", 0.001, kMostSeconds);
  }

  Scenario take() { return std::move(scenario_); }

 private:
  static size_t whole(double number, const Place& place) {
    if (number != std::floor(number)) place.fail("a count must be a whole number");
    return static_cast<size_t>(number);
  }

  size_t machine_named(const std::string& name, const Place& place) const {
    const auto found = numbers_.find(name);
    if (found == numbers_.end()) place.fail("no MACHINE line above names " + in_quotes(name));
    return found->second;
  }

  void read_machines(const ConfigLine& line) {
    const Settings settings(line, {"count", "cpus", "speed", "group"});
    if (settings.words().empty()) line.place.fail("MACHINE needs a name");
    const size_t count = whole(settings.number("count", 1, 1, kMostMachines), line.place);
    for (const std::string& stem : settings.words()) {
      for (size_t number = 1; number <= count; ++number) {
        const std::string name = settings.has("count") ? stem + std::to_string(number) : stem;
        if (!remote::is_machine_name(name))
          line.place.fail(in_quotes(name) + " is not a machine's name");
        if (numbers_.size() == kMostMachines)
          line.place.fail("a pool has at most " + std::to_string(kMostMachines) + " machines");
        if (!numbers_.emplace(name, numbers_.size()).second)
          line.place.fail(in_quotes(name) + " is named twice");
        scenario_.machines.push_back({name, settings.text("group"),
                                      settings.number("cpus", 1, 0.01, 4096),
                                      settings.number("speed", 1, 0.01, 1000)});
      }
    }
  }

  void read_owner(const ConfigLine& line) {
    const Settings settings(line, {"busy", "start", "end"});
    if (settings.words().empty()) line.place.fail("OWNER needs a machine");
    const double start = settings.number("start", 0, 0, kMostSeconds);
    for (const std::string& name : settings.words()) {
      scenario_.owners.push_back({machine_named(name, line.place),
                                  settings.number("busy", 1, 0, 4096), start,
                                  settings.number("end", kNever, start, kMostSeconds)});
    }
  }

  void read_network(const ConfigLine& line) {
    const Settings settings(line, {"latency", "bandwidth"});
    const std::string where = join_words(settings.words());
    if (!where.empty() && where != "within" && where != "between")
      line.place.fail("NETWORK is followed by within, between or neither, not " + in_quotes(where));
    const auto set = [&](LinkSpec& link) {
      link = {settings.number("latency", link.latency, 0, 60),
              settings.number("bandwidth", link.bandwidth, 1000, kMostBytes)};
    };
    if (where != "between") set(scenario_.within_groups);
    if (where != "within") set(scenario_.between_groups);
  }

  void read_tasks(const ConfigLine& line) {
    const Settings settings(line,
                            {"cpu", "every", "start", "bytes", "from", "waits", "movable", "move"});
    const size_t count = whole(settings.sole_number("tasks", 1, kMostTasks), line.place);
    if (scenario_.tasks.size() + count > kMostTasks)
      line.place.fail("a workload has at most " + std::to_string(kMostTasks) + " tasks");
    if (!settings.has("cpu")) line.place.fail("TASKS needs cpu=SECONDS");
    const Spread cpu = settings.spread("cpu", kMostSeconds);
    const Spread gap = settings.spread("every", kMostSeconds);
    const Spread bytes = settings.spread("bytes", kMostBytes);
    TaskSpec task{
        .arrival = settings.number("start", 0, 0, kMostSeconds),
        .origin = settings.has("from") ? machine_named(settings.text("from"), line.place) : 0,
        .command = commands_++,
        .waits = settings.flag("waits", true),
        .checkpoints = settings.spread("movable", kMostSeconds),
        .move_seconds = settings.number("move", 0, 0, kMostSeconds)};
    if (settings.has("movable") && task.checkpoints.low < kShortestCheckpointGap)
      line.place.fail("movable= needs at least 0.1 seconds between checkpoints");
    for (size_t i = 0; i < count; ++i) {
      if (task.arrival > kMostSeconds) line.place.fail("tasks must arrive within 1e8 seconds");
      task.cpu = cpu.draw(random_);
      task.bytes = bytes.draw(random_);
      scenario_.tasks.push_back(task);
      task.arrival += gap.draw(random_);
    }
  }

  std::mt19937_64 random_;
  Scenario scenario_;
  std::map<std::string, size_t> numbers_;
  size_t commands_ = 0;
};

}  // namespace

// Not by the standard's distributions, whose numbers differ from one library to the next.
double Spread::draw(std::mt19937_64& random) const {
  const double uniform = std::ldexp(static_cast<double>(random() >> 11), -53);
  return exponential ? -low * std::log1p(-uniform) : low + (high - low) * uniform;
}

Scenario parse_scenario(std::string_view text, const std::string& file, uint64_t seed) {
  Reader reader(seed);
  for (const ConfigLine& line : all_lines(text, file)) reader.read(line);
  return reader.take();
}

}  // namespace lb::daemons::sim
