// Events, and whether a task is the policy's to place.
#include "daemons/policy/scheduler.hpp"

#include "base/paths.hpp"
#include "daemons/policy/departure.hpp"

namespace lb::daemons {

using planner::Task;

Scheduler::Scheduler(const std::string& machine, FindProgram find_program)
    : find_program_(std::move(find_program)), machines_(machine) {
  set_policy(nullptr, {});
}

void Scheduler::on_config(SendConfig config, Instant now) {
  config_ = std::move(config);
  refusals_ = {};
  eligibility_.clear();
  on_loads(std::move(loads_), now);
}

void Scheduler::on_loads(Loads loads, Instant now) {
  Loads usable;
  for (const auto& [machine, load] : loads) {
    if (!loads_.contains(machine)) refusals_.on_return(machine);
    if (machine == machines_.origin().name() || config_.allows(machine))
      usable.emplace_hint(usable.end(), machine, load);
  }
  loads_ = std::move(loads);
  machines_.set_loads(usable, now);
}

void Scheduler::on_load(const std::string& machine, const Load& load, Instant now) {
  if (loads_.insert_or_assign(machine, load).second) refusals_.on_return(machine);
  if (machine == machines_.origin().name() || config_.allows(machine))
    machines_.set_load(machine, load, now);
}

void Scheduler::on_costs(CostTable costs) {
  costs_ = std::move(costs);
  ledger_.revise(costs_);
  room_.revise(costs_);
}

std::vector<std::string> Scheduler::candidates() const {
  std::vector<std::string> names;
  for (const Machine* machine : machines_.all()) {
    if (!machine->is_origin()) names.push_back(machine->name());
  }
  return names;
}

Inquiry Scheduler::examine(wire::Query query, Asker asker, bool background, Instant now) {
  ledger_.expire(now);
  on_withdrawal(query.job, now);
  Inquiry inquiry{std::move(query), std::move(asker)};
  const std::vector<Task>& asked = inquiry.query.graph.tasks;
  for (const wire::RefusedSend& refusal : inquiry.query.refusals) {
    const Machine* machine = machines_.find(refusal.machine);
    if (machine == nullptr) continue;
    refusals_.remember({refusal.machine, inquiry.asker.user, inquiry.query.directory,
                        asked[refusal.task].words[0], machine->tenants()},
                       refusal.kind, config_.update_period, now);
  }
  for (size_t i = 0; i < asked.size(); ++i) {
    const bool eligible =
        asked[i].anywhere || asked[i].movable || is_eligible(asked[i].words[0], now);
    Inquiry::Task& task = inquiry.tasks.emplace_back(Inquiry::Task{Profile(asked[i]), eligible});
    // A later stage is taken to read about as much as the one before it.
    if (task.profile.input_bytes == 0 && i > 0 &&
        contains(inquiry.query.graph.communication, planner::Edge(i - 1, i)))
      task.profile.input_bytes = inquiry.tasks[i - 1].profile.input_bytes;
    task.demand = expected_demand(costs_, task.profile, eligible);
    if (asked[i].later) continue;
    if (asked[i].needs_placement()) task.kept = reason_to_keep(inquiry, i, background);
    task.open = asked[i].needs_placement() && task.kept.empty();
    if (!task.open) task.machine = name_of(asked[i].machine);
  }
  return inquiry;
}

std::string Scheduler::reason_to_keep(const Inquiry& inquiry, size_t task, bool background) const {
  const Task& asked = inquiry.query.graph.tasks[task];
  const std::string& program = asked.words[0];
  const auto own_load = loads_.find(machines_.origin().name());
  if (config_.placement.empty()) return "the send file allows no other machine";
  if (!inquiry.tasks[task].eligible) return "not eligible";
  for (const std::string& reason :
       {user_must_stay(config_, inquiry.asker.user),
        task_must_stay(config_, {0, program, {program}}, inquiry.query.directory, find_program_)}) {
    if (!reason.empty()) return reason;
  }
  // A job that can wait does so for the origin's slot, and moves when the loads have come.
  if (own_load == loads_.end()) return background ? "" : "no loads are known";
  if (asked.anywhere) return "";
  if (config_.unload && !config_.unload->holds(config_.unload->value_in(own_load->second))) {
    return "the load is outside UNLOAD " + config_.unload->text;
  }
  // Without a file to measure, one short run says little of the next.
  const Demand& demand = inquiry.tasks[task].demand;
  const bool is_sure = demand.steady && asked.input_bytes > 0;
  // Were they all as short as they seem, they would not pile up.
  const bool piles_up = background && machines_.origin().awake() > 2 * machines_.origin().slots();
  return is_sure && demand.work < kTooShort && !piles_up ? "too short to gain" : "";
}

// A name means this machine's own program of that name if it has one, and not a user's ./sort.
bool Scheduler::is_eligible(const std::string& program, Instant now) {
  if (now >= eligibility_until_) {
    eligibility_.clear();
    eligibility_until_ = now + std::chrono::seconds(1);
  }
  const auto [known, is_new] = eligibility_.try_emplace(program);
  if (!is_new) return known->second;
  return known->second = std::ranges::any_of(config_.eligible, [&](const Name& name) {
           if (base_name(name.text) != base_name(program)) return false;
           const auto listed = find_program_(name.text);
           if (!listed) return !contains(name.text, '/');
           const auto given = find_program_(program);
           return given && given->is(*listed);
         });
}

void Scheduler::on_withdrawal(const std::string& job, Instant now) {
  room_.leave(job);
  ledger_.remove_unconfirmed(job, now);
}

void Scheduler::on_start(const Ticket& ticket, const Task& task, Instant now) {
  const std::string machine = name_of(task.machine);
  if (const Ledger::Entry* entry = ledger_.find(ticket); !entry || entry->machine != machine) {
    const Profile profile(task);
    const bool eligible = machine != machines_.origin().name() || is_eligible(task.words[0], now);
    ledger_.enter(ticket, {machine, profile, eligible, entry ? entry->script : "", 0, now},
                  expected_demand(costs_, profile, eligible), true);
  }
  ledger_.confirm(ticket, task.movable);
  refusals_.on_acceptance(machine);
}

void Scheduler::on_activity(const Ticket& ticket, const Activity& activity, Instant now) {
  ledger_.note_activity(ticket, activity, now);
  const Ledger::Entry* entry = ledger_.find(ticket);
  if (entry != nullptr && activity.awake) sleepers_to_come_.erase(entry->shape);
}

std::optional<Lesson> Scheduler::on_end(const Ticket& ticket, Instant now, const Ending& ending) {
  auto [usage, doubt_us, failed] = ending;
  const Ledger::Entry* found = ledger_.find(ticket);
  if (found == nullptr) return std::nullopt;
  const auto expected = usage && doubt_us > 0 ? costs_.estimate(found->profile) : std::nullopt;
  if (expected) {
    usage->cpu_us =
        std::clamp(expected->usage.cpu_us, usage->cpu_us - std::min(doubt_us, usage->cpu_us),
                   usage->cpu_us + doubt_us);
  }
  if (usage) ledger_.note_usage(ticket, *usage, now);
  const Ledger::Entry entry = *found;
  if (usage && entry.dozing_since && entry.tenant->awake) note_sleeper(entry);
  // One that ends soon after the slots were doubled may have been spinning until then.
  const Instant lent_at = entry.tenant->lent_at;
  if (now - lent_at < lent_at - entry.placed_at) usage.reset();
  ledger_.remove(ticket, now);
  room_.note_end(entry.script, entry.placed_at, now);
  if (!usage || entry.movable) return std::nullopt;
  if (const Machine* machine = machines_.find(entry.machine))
    usage->cpu_us = static_cast<uint64_t>(static_cast<double>(usage->cpu_us) * machine->speed());
  // A run that was cut short says only that a whole one takes longer. Of a local one that is not
  // always known, so there a surprise is taken for it.
  if (failed || entry.machine == machines_.origin().name()) {
    constexpr double kSurprise = 10;
    const Demand demand = expected_demand(costs_, entry.profile, entry.eligible);
    const double least = failed ? demand.work : demand.steady ? demand.work / kSurprise : 0;
    if (static_cast<double>(usage->cpu_us) < least * 1e6) return std::nullopt;
  }
  learn(entry.profile, *usage);
  return Lesson{entry.profile, *usage};
}

// Each lesson pays for the revision of a few tasks, and one that upsets what was believed for many.
void Scheduler::learn(const Profile& profile, const wire::Usage& usage) {
  constexpr size_t kRevisedPerLesson = 8;
  constexpr size_t kWorthOfUpset = 64;
  const auto before = costs_.estimate(profile);
  costs_.learn(profile, usage);
  const auto after = costs_.estimate(profile);
  lessons_unheeded_ += before && after && before->steady == after->steady ? 1 : kWorthOfUpset;
  if (lessons_unheeded_ * kRevisedPerLesson < ledger_.size() + room_.size()) return;
  lessons_unheeded_ = 0;
  ledger_.revise(costs_);
  room_.revise(costs_);
}

std::string Scheduler::name_of(const std::string& machine) const {
  return machine.empty() || machine == wire::kLocal ? machines_.origin().name() : machine;
}

}  // namespace lb::daemons
