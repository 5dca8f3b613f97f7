#include "daemons/policy/aggregation/pool_summary.hpp"

#include "daemons/policy/aggregation/membership.hpp"

namespace lb::daemons {
namespace {

// Rounding errors add up from level to level.
constexpr int kDecimalsOfMean = 6;

// Equals are told apart by lot, so that it is not always the first names that are offered.
auto promise_of(const Loads::value_type& candidate) {
  const auto& [name, load] = candidate;
  return std::tuple((load.speed > 0 ? load.speed : 1) * std::min(1.0, load.ncpus / (load.busy + 1)),
                    load.ncpus - load.busy, ring_id(name));
}

void tidy(std::vector<std::string>& names) {
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  names.resize(std::min(names.size(), PoolSummary::kMostAbsent));
}

}  // namespace

PoolSummary PoolSummary::of(const std::string& machine, const Load& load,
                            std::vector<std::string> absent) {
  tidy(absent);
  return {1, load, {{machine, load}}, std::move(absent)};
}

void PoolSummary::merge(const PoolSummary& other) {
  weight += other.weight;
  mean = blend(mean, other.mean, other.weight / weight);
  candidates.insert(other.candidates.begin(), other.candidates.end());
  while (candidates.size() > kMostCandidates)
    candidates.erase(std::ranges::min_element(candidates, {}, promise_of));
  if (other.absent.empty()) return;
  absent.insert(absent.end(), other.absent.begin(), other.absent.end());
  tidy(absent);
}

void write_mean(wire::Message& message, const PoolSummary& summary) {
  message.add("MEAN", static_cast<uint32_t>(summary.weight))
      .lines.push_back(load_line("*", summary.mean, kDecimalsOfMean));
}

void write_summary(wire::Message& message, const PoolSummary& summary) {
  write_mean(message, summary);
  wire::Section& best = message.add("BEST");
  for (const auto& [name, load] : summary.candidates) best.lines.push_back(load_line(name, load));
  if (!summary.absent.empty()) message.add("GONE", summary.absent);
}

PoolSummary read_summary(const wire::Message& message) {
  const wire::Section& mean = message.require("MEAN");
  const auto weight = mean.head.number<uint16_t>(0);
  if (weight == 0 || mean.lines.size() != 1) throw wire::Error("MEAN needs a count and one load");
  PoolSummary summary{static_cast<double>(weight), read_load(mean.lines[0])};
  if (message.lines("BEST").size() > PoolSummary::kMostCandidates)
    throw wire::Error("BEST has too many machines");
  for (const wire::Line& line : message.lines("BEST"))
    summary.candidates[line.word(0)] = read_load(line);
  if (const wire::Section* gone = message.find("GONE")) summary.absent = gone->head.words_from(0);
  tidy(summary.absent);
  return summary;
}

}  // namespace lb::daemons
