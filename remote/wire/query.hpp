// What a client and the LBSM say to each other.
#pragma once

#include <chrono>

#include "planner/task_graph.hpp"
#include "remote/wire/message.hpp"

namespace lb::wire {

constexpr std::string_view kLocal = "LOCL";
// Running tasks may be spinning until a waiting one acts, so after this long the slots double.
constexpr std::chrono::seconds kLongestStall{5};

// Why a machine did not take a task.
enum class Refusal {
  kHard,       // its rules forbid it, until they or the time of day change
  kSoft,       // it is too busy, or out of reach
  kDirectory,  // it does not share the working directory
  kFiles,      // something else that this command uses differs there
  kCompanion,  // the task was acceptable, but another one in its request or pipe was not
};
constexpr std::string_view kRefusalNames[] = {"hard", "soft", "directory", "files", "companion"};

struct RefusedSend {
  size_t task = 0;
  std::string machine;
  Refusal kind = Refusal::kSoft;

  bool operator==(const RefusedSend&) const = default;
};

struct Query {
  planner::TaskGraph graph;
  std::string job;
  std::string directory;
  std::vector<RefusedSend> refusals;

  bool operator==(const Query&) const = default;
};

struct Placement {
  size_t task = 0;
  std::string machine;  // empty for the origin
  std::string reason;
  bool counted = false;  // the LBSM adds it to the machine's load, and wants to hear that it runs

  bool operator==(const Placement&) const = default;
};

// What a finished task used.
struct Usage {
  uint64_t cpu_us = 0;
  uint64_t wall_us = 0;
  uint64_t peak_kb = 0;
};

// The readers throw Error.
void write_query(Message& message, const Query& query);
Query read_query(const Message& message);
void write_placements(Message& message, std::span<const Placement> placements);
std::vector<Placement> read_placements(const Message& message);
Line usage_line(const Usage& usage);
Usage read_usage(const Line& line);

}  // namespace lb::wire
