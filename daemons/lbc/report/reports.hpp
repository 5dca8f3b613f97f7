// What lbc finds out, before it is printed as text or as JSON.
#pragma once

#include <deque>
#include <functional>

#include "daemons/accounts/record.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/lbc/commands.hpp"

namespace lb::daemons {

struct RunningTask {
  int64_t seconds = 0;
  std::string user;
  std::string origin;
  std::vector<std::string> words;  // only the first, for another user's task
};

// What a machine has learnt on the ring of loads.
struct RingReport {
  std::string scheme;
  uint64_t rounds = 0;
  uint64_t messages = 0;  // that it has sent
  size_t machines = 0;
  Load mean;
};

struct MachineReport {
  std::string name;
  std::optional<Load> load;
  std::optional<RingReport> ring;
  size_t tasks = 0;
  size_t refusals = 0;  // since its lbrm started
  size_t waiting = 0;   // background jobs, for a free CPU; known only of this machine
  bool drained = false;
  bool in_slurm = false;
  std::map<std::string, std::string> components;
  std::vector<std::string> problems;
  std::vector<RunningTask> running;

  const char* state() const {
    return !load ? "down" : !problems.empty() ? "faulty" : drained ? "drained" : "up";
  }
};

// The tasks of one user, machine or command. `memory_kb` is the largest, and `end_us` the time
// that they took.
struct Sum {
  size_t tasks = 0;
  TaskRecord used;
};

struct AccountsReport {
  std::deque<TaskRecord> records;
  std::string by;
  std::map<std::string, Sum> sums;
  Sum total;
};

// Says on standard error which lines are left out, and throws if that is all of them.
void read_records(const std::string& path, const std::function<void(TaskRecord)>& visit);

// Asks every machine side by side, for its problems or for its running tasks.
enum class Detail { kProblems, kTasks };
std::vector<MachineReport> gather_reports(const std::string& pool, const Roster& roster,
                                          Detail detail);

// Each prints one line. Boost.JSON is slow to compile, and so stays in one source file.
void print_json(const Result& result);
void print_json(const std::vector<MachineReport>& reports, Detail detail);
void print_json(const Decision& decision);
void print_json(const AccountsReport& report);
void print_json(const Roster& roster);

}  // namespace lb::daemons
