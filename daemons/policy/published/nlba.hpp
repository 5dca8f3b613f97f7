#pragma once

#include <queue>

#include "daemons/policy/published/task_by_task.hpp"

namespace lb::daemons {

inline double nlba_priority(double utilisation) { return (100 - utilisation) / 10; }

// Ramesh and Pani's algorithm (section 4.1): the head of a priority queue on free CPU.
class Nlba : public TaskByTask {
 public:
  std::string reason() const override { return "nlba: the most free CPU"; }

 private:
  const Machine* choose(const Turn& turn) override {
    // Of equals, the one that was inserted first comes out first (table 2).
    std::priority_queue<std::pair<double, ptrdiff_t>> queue;
    for (ptrdiff_t i = 0; i < std::ssize(turn.options); ++i)
      queue.emplace(nlba_priority(turn.options[i].utilisation()), -i);
    return turn.options[-queue.top().second].machine;
  }
};

}  // namespace lb::daemons
