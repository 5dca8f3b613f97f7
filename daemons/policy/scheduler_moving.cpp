// From a movable task's checkpoint to the rule in migration.hpp.
#include "daemons/policy/scheduler.hpp"

namespace lb::daemons {
namespace {

// To end a program and start it again, and to carry its state to the origin and on.
constexpr double kRestartSeconds = 0.05;
constexpr double kStateBytesPerSecond = 50e6;
// A stand-in announces itself to an LBSM that has restarted, but a task on the origin cannot.
constexpr uint64_t kLongestUnannouncedMs = 10'000;

}  // namespace

std::optional<wire::MoveAdvice> Scheduler::on_checkpoint(
    wire::Query query, const wire::Checkpoint& checkpoint,
    const std::function<bool(const std::string&)>& is_draining, Instant now, double chance,
    Asker asker) {
  const Ledger::Entry* entry = ledger_.find({query.job, 0});
  if (entry != nullptr ? !entry->confirmed : checkpoint.run_ms < kLongestUnannouncedMs)
    return std::nullopt;
  const Machine* host = entry != nullptr ? machines_.find(entry->machine) : &machines_.origin();
  if (host == nullptr) return std::nullopt;
  const Tenant tenant = entry != nullptr ? *entry->tenant : Tenant();

  const Inquiry inquiry = examine(std::move(query), std::move(asker), false, now);
  const auto may_take = [&](const Machine& machine) {
    return (machine.is_origin() || inquiry.tasks[0].open) && may_use(inquiry, 0, machine, now) &&
           machine.has_memory_for(tenant.memory_kb) && !is_draining(machine.name());
  };
  const Migrant task{.host = *host,
                     .seconds_left = static_cast<double>(checkpoint.age_ms) / 1000,
                     .move_seconds = kRestartSeconds + static_cast<double>(checkpoint.state_bytes) /
                                                           kStateBytesPerSecond,
                     .awake = tenant.awake,
                     .must_leave = is_draining(host->name()),
                     .may_use = may_take};
  const Machine* destination = migration_.destination(task, machines_, now, chance);
  if (destination == nullptr) return wire::MoveAdvice{host->name(), host->name()};
  return wire::MoveAdvice{host->name(), destination->name(),
                          task.must_leave ? "that is drained" : "it should finish sooner here"};
}

}  // namespace lb::daemons
