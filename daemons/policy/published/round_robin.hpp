#pragma once

#include "daemons/policy/published/task_by_task.hpp"

namespace lb::daemons {

// The baseline: each machine in turn, whatever its load.
class RoundRobin : public TaskByTask {
 public:
  std::string reason() const override { return "round-robin: the next in turn"; }

 private:
  const Machine* choose(const Turn& turn) override {
    const auto next = std::ranges::upper_bound(turn.options, last_, {}, &Option::name);
    const Option& chosen = next != turn.options.end() ? *next : turn.options.front();
    last_ = chosen.name();
    return chosen.machine;
  }

  std::string last_;
};

}  // namespace lb::daemons
