#pragma once

#include "daemons/policy/published/published.hpp"
#include "daemons/policy/published/task_by_task.hpp"

namespace lb::daemons {

// The cost model of H-SWEB (Gopalan and others, section 2): the least sum of the times to move the
// task, to fetch its data, to compute, and to carry its pipes.
class Hsweb : public TaskByTask {
 public:
  Hsweb(Groups groups, const Links& links) : groups_(std::move(groups)), links_(links) {}

  // With the terms of the last choice.
  std::string reason() const override;

 private:
  struct Cost {
    double moving = 0;
    double data = 0;
    double computing = 0;
    double network = 0;

    double total() const { return moving + data + computing + network; }
  };

  const Machine* choose(const Turn& turn) override;
  Cost cost_of(const Turn& turn, const Option& option) const;
  void average_links();
  Link link_to(const Machine& machine) const;
  Link link_between(const Machine& one, const Machine& other, const Machine& origin) const;

  Groups groups_;
  const Links& links_;
  std::map<std::string_view, Link> group_links_;
  Cost last_cost_;
};

}  // namespace lb::daemons
