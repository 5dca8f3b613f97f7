// What the published policies share: each places one task at a time.
#pragma once

#include <span>

#include "daemons/policy/policy.hpp"

namespace lb::daemons {

// A machine, and this origin's tasks for it: running, waiting, or placed a moment ago.
struct Option {
  explicit Option(const Machine& of)
      : machine(&of), tasks(static_cast<double>(of.awake() + of.queued_tasks)) {}

  const std::string& name() const { return machine->name(); }
  // The tasks that want each CPU, others' too.
  double queue_length() const { return queue_length_with(0); }
  double queue_length_with(double more_tasks) const;
  // In percent. Tasks that no report shows yet count too, and so it may be above 100.
  double utilisation() const;

  const Machine* machine;
  double tasks;
};

double mean_of(std::span<const Option> options, const auto& measure) {
  double sum = 0;
  for (const Option& option : options) sum += std::invoke(measure, option);
  return sum / static_cast<double>(options.size());
}

// The options by the name of their group, each in the order of their own names.
using Grouped = std::map<std::string_view, std::vector<Option>>;

class Groups {
 public:
  explicit Groups(std::map<std::string, std::string> by_machine)
      : by_machine_(std::move(by_machine)) {}

  // Empty for the machines that no group names.
  std::string_view of(const std::string& machine) const;
  Grouped split(std::span<const Option> options) const;

 private:
  std::map<std::string, std::string> by_machine_;
};

class TaskByTask : public Policy {
 public:
  Choice place(const Job& job, const Machines& machines, Instant now) final;

 protected:
  struct Turn {
    const Job& job;
    size_t task;
    const Choice& so_far;
    const Machines& machines;
    std::span<const Option> options;  // those that the task may use, by name; never none
    Instant now;
  };

  virtual const Machine* choose(const Turn& turn) = 0;
};

}  // namespace lb::daemons
