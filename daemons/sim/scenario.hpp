// A pool and its workload, as `lbc sim` is given them. docs/simulator.md describes the file.
#pragma once

#include <limits>
#include <random>

#include "daemons/config/config_text.hpp"

namespace lb::daemons::sim {

constexpr size_t kMostMachines = 10'000;
constexpr size_t kMostTasks = 1'000'000;
constexpr double kMostSeconds = 1e8;
constexpr double kNever = std::numeric_limits<double>::infinity();

// A number that is fixed, uniform in a range, or exponential with a mean.
struct Spread {
  double low = 0;
  double high = 0;
  bool exponential = false;

  double draw(std::mt19937_64& random) const;
};

struct MachineSpec {
  std::string name;
  std::string group;
  double cpus = 1;
  double speed = 1;
};

// Processes that compute all the time, and that no scheduler has placed.
struct OwnerSpec {
  size_t machine = 0;
  double processes = 1;
  double start = 0;
  double end = kNever;
};

struct LinkSpec {
  double latency = 0.0001;  // one way
  double bandwidth = 100e6;
};

struct TaskSpec {
  double arrival = 0;
  double cpu = 0;  // seconds at speed 1
  double bytes = 0;
  size_t origin = 0;
  size_t command = 0;  // tasks of one command are expected to cost the same
  bool waits = true;   // for a free CPU, as a background job does
  Spread checkpoints;  // the seconds between them; 0 if it cannot move
  double move_seconds = 0;
};

struct Scenario {
  std::vector<MachineSpec> machines;
  std::vector<OwnerSpec> owners;
  LinkSpec within_groups;
  LinkSpec between_groups;
  std::vector<TaskSpec> tasks;
  double until = 10 * kMostSeconds;  // well before the scheduler's clock would overflow
};

// The seed decides what the file leaves to chance. Throws ConfigError.
Scenario parse_scenario(std::string_view text, const std::string& file, uint64_t seed);

}  // namespace lb::daemons::sim
