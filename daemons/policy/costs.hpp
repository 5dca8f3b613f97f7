// What commands cost, learnt from those that have finished.
#pragma once

#include <list>
#include <unordered_map>

#include "remote/wire/query.hpp"

namespace lb::daemons {

struct Estimate {
  wire::Usage usage;
  bool exact = false;  // the program has been seen with these very flags
};

// Bounded: it forgets what it has not met for the longest time.
class CostTable {
 public:
  void learn(const planner::Task& task, const wire::Usage& usage);
  // Scaled to the size of the task's input.
  std::optional<Estimate> estimate(const planner::Task& task) const;

 private:
  struct Record {
    std::string key;
    double cpu_us = 0;
    double wall_us = 0;
    double peak_kb = 0;
    double input_bytes = 0;
  };

  void update(Record sample);

  std::list<Record> records_;  // the latest first
  std::unordered_map<std::string, std::list<Record>::iterator> index_;
};

}  // namespace lb::daemons
