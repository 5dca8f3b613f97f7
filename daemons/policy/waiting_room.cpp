#include "daemons/policy/waiting_room.hpp"

namespace lb::daemons {
namespace {

// A job overtakes those that came this many times the difference in their work before it.
constexpr double kHeadStart = 20;

// Sets the waiter's own work. The tasks that must wait for its end make a job longer.
double rank_of(WaitingRoom::Waiter& waiter) {
  const Inquiry& inquiry = waiter.inquiry;
  double following = 0;
  waiter.work = 0;
  for (size_t i = 0; i < inquiry.tasks.size(); ++i) {
    if (inquiry.tasks[i].open) waiter.work += inquiry.tasks[i].demand.work;
    if (inquiry.follows_another(i)) following += inquiry.tasks[i].demand.work;
  }
  return seconds_between({}, waiter.arrived) - kHeadStart * (waiter.work + following);
}

}  // namespace

void WaitingRoom::enter(const Name& lane, Waiter waiter, Instant now) {
  const auto found = lanes_.try_emplace(lane, Lane{{}, now, now}).first;
  const double rank = rank_of(waiter);
  count(lane, waiter, 1);
  const auto seat = found->second.queue.emplace(rank, std::move(waiter));
  seats_[seat->second.inquiry.query.job] = {found, seat};
}

std::optional<WaitingRoom::Waiter> WaitingRoom::leave(const std::string& job) {
  const auto node = seats_.extract(job);
  if (!node) return std::nullopt;
  const auto [lane, seat] = node.mapped();
  Waiter waiter = std::move(seat->second);
  count(lane->first, waiter, -1);
  lane->second.queue.erase(seat);
  if (lane->second.queue.empty()) lanes_.erase(lane);
  if (seats_.empty()) work_ = 0;
  return waiter;
}

void WaitingRoom::count(const Name& lane, const Waiter& waiter, int sign) {
  work_ += sign * waiter.work;
  if (lane.machine.empty()) return;
  machines_.change(lane.machine, [&](Machine& machine) {
    machine.queued_tasks += sign;
    machine.queued_work = machine.queued_tasks > 0 ? machine.queued_work + sign * waiter.work : 0;
  });
}

void WaitingRoom::revise(const CostTable& costs) {
  for (auto& [name, lane] : lanes_) {
    Queue revised;
    while (!lane.queue.empty()) {
      auto node = lane.queue.extract(lane.queue.begin());
      Waiter& waiter = node.mapped();
      const double old_work = waiter.work;
      waiter.inquiry.revise(costs);
      node.key() = rank_of(waiter);
      work_ += waiter.work - old_work;
      if (!name.machine.empty()) {
        machines_.change(name.machine,
                         [&](Machine& machine) { machine.queued_work += waiter.work - old_work; });
      }
      auto& seat = seats_.at(waiter.inquiry.query.job).second;
      seat = revised.insert(revised.end(), std::move(node));
    }
    lane.queue.swap(revised);
  }
}

// Tasks that started later do not count: a script could run those for ever while it spins.
void WaitingRoom::note_end(const std::string& script, Instant placed_at, Instant now) {
  for (auto lane = lanes_.lower_bound({script, ""});
       lane != lanes_.end() && lane->first.script == script; ++lane) {
    if (placed_at > lane->second.opened_or_moved) continue;
    lane->second.quiet_since = now;
    lane->second.stalls = lane->second.forcings = 0;
  }
}

}  // namespace lb::daemons
