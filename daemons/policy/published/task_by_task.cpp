#include "daemons/policy/published/task_by_task.hpp"

namespace lb::daemons {

double Option::queue_length_with(double more_tasks) const {
  return (tasks + more_tasks + machine->others()) / std::max(machine->load().ncpus, 1.0);
}

double Option::utilisation() const {
  return 100 * std::max(machine->load().busy / machine->load().ncpus, queue_length());
}

std::string_view Groups::of(const std::string& machine) const {
  const auto found = by_machine_.find(machine);
  return found != by_machine_.end() ? found->second : std::string_view();
}

Grouped Groups::split(std::span<const Option> options) const {
  Grouped grouped;
  for (const Option& option : options) grouped[of(option.name())].push_back(option);
  return grouped;
}

Choice TaskByTask::place(const Job& job, const Machines& machines, Instant now) {
  Choice choice;
  for (const Job::Task& task : job.tasks) choice.push_back(task.machine);
  std::map<const Machine*, double> added;
  std::vector<Option> options;
  for (size_t task = 0; task < job.tasks.size(); ++task) {
    if (choice[task] != nullptr) continue;
    options.clear();
    for (const Machine* machine : machines.all()) {
      if (!job.may_use(task, *machine)) continue;
      Option& option = options.emplace_back(*machine);
      if (const auto found = added.find(machine); found != added.end())
        option.tasks += found->second;
    }
    if (options.empty()) continue;
    choice[task] = choose({job, task, choice, machines, options, now});
    ++added[choice[task]];
  }
  return choice;
}

}  // namespace lb::daemons
