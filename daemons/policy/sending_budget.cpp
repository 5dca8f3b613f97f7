#include "daemons/policy/sending_budget.hpp"

#include <cmath>

namespace lb::daemons {

void SendingBudget::note_cost(std::chrono::microseconds used) {
  constexpr double kWeightOfNews = 0.1;
  constexpr double kMostSeconds = 0.004;  // more than that went into relaying
  // The shell, lbnet and lbsm together spend about as much again.
  const double seconds = std::min(2 * std::chrono::duration<double>(used).count(), kMostSeconds);
  seconds_ += kWeightOfNews * (seconds - seconds_);
}

void SendingBudget::note_job(Instant now) {
  if (now - last_job_ > std::chrono::seconds(1)) burst_began_ = now;
  last_job_ = now;
}

std::chrono::milliseconds SendingBudget::time_to_send(const Machine& origin) const {
  const double cpus = origin.load().ncpus;
  return std::chrono::milliseconds(cpus < 2 ? std::lround(1e3 * seconds_ / cpus) : 0);
}

bool SendingBudget::must_origin_rest(const std::vector<const Machine*>& hosts, const Demand& demand,
                                     size_t waiting, Instant now) const {
  // As multiples of the time that it takes to send a job.
  constexpr double kFirstMeeting = 10;
  constexpr double kLongTurnaround = 5;
  const Machine& origin = *hosts[0];
  const auto others = std::span(hosts).subspan(1);
  const double cpus = origin.load().ncpus;
  const auto is_being_met = [&](const Machine* host) {
    return !host->knows_turnaround() &&
           seconds_between(host->last_arrival(), now) < kFirstMeeting * seconds_ / cpus;
  };
  if (cpus < 1 && std::ranges::any_of(others, is_being_met)) return true;
  // At the end of a burst there is little left to send.
  const bool is_ending =
      waiting <= hosts.size() && now - last_job_ > std::chrono::milliseconds(200);
  if (!demand.steady || demand.work < kTooShort || is_ending) return false;

  double jobs_per_second = 0;
  double jobs_under_way = 0;
  for (const Machine* host : others) {
    if (seconds_between(host->last_arrival(), now) > 1) continue;
    const auto slots = static_cast<double>(host->usual_slots());
    const double rate = slots * host->pace(slots) / (demand.work + seconds_);
    jobs_per_second += rate;
    jobs_under_way += rate * host->turnaround();
  }
  const double spare_cpus = cpus - jobs_per_second * seconds_;
  if (spare_cpus > cpus / 2) return false;
  const bool is_behind = jobs_under_way / jobs_per_second > kLongTurnaround * seconds_ / cpus;
  // A burst begins with connections to be made and a queue to be forked.
  constexpr std::chrono::milliseconds kFirstRush{300};
  const Instant saving_since = std::max(origin.last_arrival(), burst_began_ + kFirstRush);
  const double earned = seconds_between(saving_since, now) * std::max(spare_cpus, cpus / 50);
  return is_behind || earned < demand.work;
}

}  // namespace lb::daemons
