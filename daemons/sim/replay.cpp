#include "daemons/sim/replay.hpp"

#include <map>
#include <set>

namespace lb::daemons::sim {
namespace {

double seconds(int64_t microseconds) { return static_cast<double>(microseconds) / 1e6; }

}  // namespace

void add_replay(Scenario& scenario, std::vector<TaskRecord> records) {
  // A record can be in a rotated file and in its copy.
  std::set<std::pair<std::string, std::string>> seen;
  std::erase_if(records, [&](const TaskRecord& record) {
    return record.outcome.empty() || record.outcome == "noexec" || record.start_us <= 0 ||
           record.cpu_us < 0 || !seen.emplace(record.receiver, record.id).second;
  });
  if (records.empty()) throw std::invalid_argument("the accounts hold no task that has ended");
  if (scenario.tasks.size() + records.size() > kMostTasks)
    throw std::invalid_argument("a workload has at most " + std::to_string(kMostTasks) + " tasks");
  std::ranges::stable_sort(records, {}, &TaskRecord::start_us);

  std::map<std::string, size_t> machines;
  for (const MachineSpec& machine : scenario.machines)
    machines.emplace(machine.name, machines.size());
  const bool is_described = !machines.empty();
  const auto number_of = [&](const std::string& name) {
    if (!is_described && machines.emplace(name, machines.size()).second)
      scenario.machines.push_back({name});
    const auto found = machines.find(name);
    return found != machines.end() ? found->second : 0;
  };
  const size_t first_command = scenario.tasks.empty() ? 0 : scenario.tasks.back().command + 1;
  std::map<std::string, size_t> commands;
  for (const TaskRecord& record : records) {
    const TaskSpec task{
        .arrival = seconds(record.start_us - records[0].start_us),
        .cpu = seconds(record.cpu_us),
        .bytes = std::max(0.0, static_cast<double>(record.net_in_bytes) +
                                   static_cast<double>(record.net_out_bytes)),
        .origin = number_of(record.origin),
        .command = commands.emplace(record.command, first_command + commands.size()).first->second};
    number_of(record.receiver);
    if (task.arrival > kMostSeconds || task.cpu > kMostSeconds)
      throw std::invalid_argument("the task " + in_quotes(record.id) + " lies beyond 1e8 seconds");
    scenario.tasks.push_back(task);
  }
  if (scenario.machines.size() > kMostMachines)
    throw std::invalid_argument("a pool has at most " + std::to_string(kMostMachines) +
                                " machines");
}

}  // namespace lb::daemons::sim
