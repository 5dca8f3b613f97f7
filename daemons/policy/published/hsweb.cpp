#include "daemons/policy/published/hsweb.hpp"

#include <cmath>

namespace lb::daemons {
namespace {

constexpr Link kUnmeasured{0.0005, 100e6};
// A request with its environment.
constexpr double kRequestBytes = 4096;

double seconds_over(const Link& link, double bytes) {
  return link.latency + bytes / link.bandwidth;
}

std::string milliseconds(double seconds) {
  return std::to_string(std::llround(std::min(seconds, 1e12) * 1000));
}

}  // namespace

std::string Hsweb::reason() const {
  return "hsweb: " + milliseconds(last_cost_.moving) + " ms to move, " +
         milliseconds(last_cost_.data) + " for data, " + milliseconds(last_cost_.computing) +
         " to compute, " + milliseconds(last_cost_.network) + " for pipes";
}

// A cluster's offer is that of its best machine, so choosing the cluster and then the machine comes
// to choosing among them all.
const Machine* Hsweb::choose(const Turn& turn) {
  average_links();
  const Machine* best = nullptr;
  for (const Option& option : turn.options) {
    const Cost cost = cost_of(turn, option);
    if (best != nullptr && cost.total() >= last_cost_.total()) continue;
    best = option.machine;
    last_cost_ = cost;
  }
  return best;
}

Hsweb::Cost Hsweb::cost_of(const Turn& turn, const Option& option) const {
  const Machine& machine = *option.machine;
  const Demand& demand = turn.job.tasks[turn.task].demand;
  Cost cost;
  // As in the paper, only the number of the other tasks counts, and not how long they will take.
  const double sharers =
      std::max(option.utilisation() / 100 * std::max(machine.load().ncpus, 1.0), option.tasks);
  cost.computing =
      demand.work / (machine.speed() * std::min(1.0, machine.load().ncpus / (sharers + 1)));
  if (!machine.is_origin()) {
    const Link link = link_to(machine);
    cost.moving = seconds_over(link, kRequestBytes) + link.latency;
    cost.data = static_cast<double>(demand.input_bytes) / link.bandwidth;
  }
  for (const Job::Pipe& pipe : turn.job.pipes) {
    if (pipe.writer != turn.task && pipe.reader != turn.task) continue;
    const Machine* other = turn.so_far[pipe.writer == turn.task ? pipe.reader : pipe.writer];
    if (other != nullptr && other != &machine)
      cost.network +=
          seconds_over(link_between(machine, *other, turn.machines.origin()), pipe.bytes);
  }
  return cost;
}

void Hsweb::average_links() {
  std::map<std::string_view, double> counts;
  group_links_.clear();
  for (const auto& [machine, link] : links_) {
    const double count = ++counts[groups_.of(machine)];
    Link& mean = group_links_[groups_.of(machine)];
    mean.latency += (link.latency - mean.latency) / count;
    mean.bandwidth += (link.bandwidth - mean.bandwidth) / count;
  }
}

// One that has not been measured is taken to be like the others of its group.
Link Hsweb::link_to(const Machine& machine) const {
  if (const auto own = links_.find(machine.name()); own != links_.end()) return own->second;
  const auto mean = group_links_.find(groups_.of(machine.name()));
  return mean != group_links_.end() ? mean->second : kUnmeasured;
}

// Only the origin's own links are measured. Another group's inner links are taken to be like those
// of the origin's group, and the way between two groups to be the worse of the ways to them.
Link Hsweb::link_between(const Machine& one, const Machine& other, const Machine& origin) const {
  if (one.is_origin() || other.is_origin()) return link_to(one.is_origin() ? other : one);
  const std::string_view group = groups_.of(one.name());
  if (group == groups_.of(other.name()) && group != groups_.of(origin.name()))
    return link_to(origin);
  const Link first = link_to(one);
  const Link second = link_to(other);
  return {std::max(first.latency, second.latency), std::min(first.bandwidth, second.bandwidth)};
}

}  // namespace lb::daemons
