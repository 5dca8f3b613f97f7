#include "daemons/policy/demand.hpp"

#include "base/paths.hpp"
#include "daemons/config/batch_programs.hpp"

namespace lb::daemons {
namespace {

constexpr double kGuessedSeconds = 0.05;
// Programs are made eligible because they are heavy; the others are mostly filters.
constexpr double kWeightOfIneligible = 0.05;
// No batch program is slower than this, so one that takes longer has endless input after all.
constexpr double kLongestBatchSeconds = 120;
constexpr double kSlowestBytesPerSecond = 50e3;

}  // namespace

Demand expected_demand(const CostTable& costs, const Profile& profile, bool eligible) {
  const auto bytes = static_cast<double>(profile.input_bytes);
  Demand demand{.input_bytes = profile.input_bytes};
  if (const auto estimate = costs.estimate(profile)) {
    demand.work = std::max(static_cast<double>(estimate->usage.cpu_us) / 1e6, 1e-4);
    demand.peak_kb = static_cast<double>(estimate->usage.peak_kb);
    demand.steady = estimate->steady;
    demand.trusted_work = (estimate->exact ? 3 : 2) * demand.work;
  } else {
    demand.work =
        (kGuessedSeconds + bytes / kGuessedBytesPerSecond) * (eligible ? 1 : kWeightOfIneligible);
    demand.guessed = true;
  }
  if (profile.input_bytes > 0 && is_batch_program(base_name(profile.program))) {
    demand.trusted_work =
        std::max(demand.trusted_work, kLongestBatchSeconds + bytes / kSlowestBytesPerSecond);
  }
  return demand;
}

}  // namespace lb::daemons
