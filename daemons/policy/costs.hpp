// What commands cost, learnt from those that have finished.
#pragma once

#include <map>

#include "planner/signature.hpp"
#include "remote/wire/query.hpp"

namespace lb::daemons {

// All that a task's cost is taken to depend on.
struct Profile {
  Profile() = default;
  explicit Profile(const planner::Task& task);

  std::string program;
  uint64_t flags = 0;
  uint64_t input_bytes = 0;              // 0 if not known
  std::vector<planner::Amount> amounts;  // only then
};

// What is known of a run that is over.
struct Ending {
  std::optional<wire::Usage> usage;
  uint64_t doubt_us = 0;  // of the CPU time
  bool failed = false;
};

struct Lesson {
  Profile profile;
  wire::Usage usage;  // as on the origin's CPU
};

wire::Line lesson_line(const Lesson& lesson);
// Throws wire::Error.
Lesson read_lesson(const wire::Line& line);

struct Estimate {
  wire::Usage usage;
  bool exact = false;   // the program has been seen with these very flags, on input of such a size
  bool steady = false;  // and the runs that it rests on were much alike
};

// Bounded: it forgets what it has not met for the longest time, and never what an admin gave it.
class CostTable {
 public:
  static constexpr size_t kMostRecords = 4096;

  void learn(const Profile& profile, const wire::Usage& usage);
  // For any program of that name. It serves until runs with the same flags have been seen.
  void give(Profile profile, const wire::Usage& usage);
  void forget_given() { given_.clear(); }
  // Scaled to the size of the task's input, or else to a number that has been seen to tell.
  std::optional<Estimate> estimate(const Profile& profile) const;

  // The sections KNOW and GIVN. Reading throws wire::Error.
  void write_learnt(wire::Message& message) const;
  void write_given(wire::Message& message) const;
  static CostTable read(const wire::Message& message);

 private:
  struct Key {
    std::string program;
    uint64_t flags = 0;  // 0 for any; or the place of an amount, which then stands for the input
    int magnitude = 0;   // of the input: its size in bits
    auto operator<=>(const Key&) const = default;
  };
  struct Record {
    double cpu_us = 0;
    double wall_us = 0;
    double peak_kb = 0;
    double input_bytes = 0;
    double spread = 0;  // of the CPU time, as a part of it
    uint64_t runs = 0;
    uint64_t last_met = 0;

    wire::Usage scaled(double scale) const;
  };
  using Records = std::map<Key, Record>;

  void enter(Records& records, const Profile& profile, const wire::Usage& usage);
  void blend(Record& record, uint64_t size, const wire::Usage& usage, double least_cpu_us);
  std::optional<Estimate> by_amount(const Profile& profile, double spread_without) const;
  void make_room(const std::string& program);
  static const Records::value_type* nearest(const Records& records, const Key& key);
  static void write(wire::Section& section, const Records& records);

  Records learnt_;
  Records given_;
  uint64_t lessons_ = 0;
};

}  // namespace lb::daemons
