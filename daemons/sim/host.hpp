#pragma once

#include <map>
#include <set>

#include "daemons/config/load.hpp"
#include "daemons/sim/scenario.hpp"

namespace lb::daemons::sim {

// A simulated machine. Its processes share its CPUs evenly, and none can use more than one.
class Host {
 public:
  explicit Host(const MachineSpec& spec) : spec_(spec) {}

  const MachineSpec& spec() const { return spec_; }
  void add_owner_processes(double count, double now);
  void start(size_t task, double work, double now);
  // Gives the work that is left of it.
  double stop(size_t task, double now);
  double work_left(size_t task, double now);
  // When the next task ends, and which.
  std::optional<std::pair<double, size_t>> next_end() const;
  const std::map<size_t, double>& tasks() const { return ends_at_; }
  bool is_idle() const { return processes() == 0; }
  // As lblim would give it: `busy` is the average since the last report.
  Load report(double now);

 private:
  double processes() const { return static_cast<double>(ends_at_.size()) + owner_processes_; }
  double pace() const {
    return spec_.speed * std::min(1.0, spec_.cpus / std::max(processes(), 1.0));
  }
  void advance(double now);

  const MachineSpec& spec_;
  double owner_processes_ = 0;
  // The work that a task would have done, had it always run here. Tasks end at readings of it, so
  // that an arrival changes nothing in the others' entries.
  double clock_ = 0;
  std::map<size_t, double> ends_at_;
  std::set<std::pair<double, size_t>> in_order_;
  double advanced_ = 0;
  double reported_ = 0;
  double busy_seconds_ = 0;
};

}  // namespace lb::daemons::sim
