#pragma once

#include "daemons/policy/published/task_by_task.hpp"

namespace lb::daemons {

// Minimum load state round robin (Etoom, section 2.1): the group whose queues are shortest, and the
// shortest queue in it. Equals take turns.
class Mlsrr : public TaskByTask {
 public:
  explicit Mlsrr(Groups groups) : groups_(std::move(groups)) {}

  std::string reason() const override { return "mlsrr: the least load state"; }

 private:
  const Machine* choose(const Turn& turn) override;

  Groups groups_;
  uint64_t turns_ = 0;
  std::map<std::string, uint64_t> last_turn_of_group_;
  std::map<std::string, uint64_t> last_turn_of_machine_;
};

}  // namespace lb::daemons
