#pragma once

#include "daemons/config/send_config.hpp"
#include "daemons/policy/published/task_by_task.hpp"

namespace lb::daemons {

// Dynamic biasing, and Etoom's two enhancements of it (chapter 3). Groups share the tasks by their
// biases, and the machines of a group share its tasks by theirs.
class Biasing : public TaskByTask {
 public:
  Biasing(PolicyKind kind, Groups groups) : kind_(kind), groups_(std::move(groups)) {}

  std::string reason() const override { return std::string(name_of(kind_)) + ": by its bias"; }
  std::vector<Transfer> rebalance(const Machines& machines, Instant now) override;

 private:
  // Tasks come one by one, so each goes to whoever is furthest behind its share.
  struct Share {
    double bias = 0;
    double credit = 0;
  };

  const Machine* choose(const Turn& turn) override;
  void renew_biases(const Machines& machines, Instant now);
  static size_t next_of(std::span<Share* const> shares);
  size_t next_machine(std::span<const Option> options);
  void migrate_within(std::vector<Option>& group, std::vector<Transfer>& transfers);

  PolicyKind kind_;
  Groups groups_;
  std::map<std::string, Share> group_shares_;
  std::map<std::string, Share> machine_shares_;
  std::optional<Instant> biased_at_;
};

}  // namespace lb::daemons
