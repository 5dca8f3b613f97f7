#include "daemons/policy/scheduler.hpp"

#include <array>

#include "base/paths.hpp"
#include "daemons/policy/departure.hpp"

namespace lb::daemons {
namespace {

using planner::Task;
using wire::Refusal;

constexpr double kDispatchSeconds = 0.003;
constexpr double kOriginSecondsPerDispatch = 0.003;
constexpr std::chrono::milliseconds kGapInBurst{100};
constexpr std::chrono::seconds kLongestPause{8};
constexpr std::chrono::seconds kDirectoryPause{5};
constexpr double kNetworkBytesPerSecond = 100e6;
// For a command that has never been seen.
constexpr double kGuessedSeconds = 0.05;
constexpr double kGuessedBytesPerSecond = 10e6;
// Others' load below this part of a task's share is noise.
constexpr double kNoise = 0.3;
constexpr int kMostExplained = 3;

}  // namespace

void Scheduler::on_config(SendConfig config) {
  config_ = std::move(config);
  shunned_.clear();
  pauses_.clear();
}

void Scheduler::on_loads(Loads loads) {
  for (const auto& [machine, load] : loads) {
    if (!loads_.contains(machine) && pauses_.erase(machine) > 0) shunned_.erase(machine);
  }
  loads_ = std::move(loads);
}

void Scheduler::on_new_hints(const std::string& machine) {
  std::erase_if(shunned_,
                [&](const auto& entry) { return entry.first.starts_with(machine + " for "); });
}

void Scheduler::on_tick(Instant now) {
  ledger_.expire(now);
  std::erase_if(shunned_, [&](const auto& entry) { return entry.second <= now; });
}

void Scheduler::on_start(const Ledger::Ticket& ticket, const Task& task, Instant now) {
  ledger_.enter(ticket, name_of(task.machine), cpu_seconds(task), now);
  ledger_.confirm(ticket);
  pauses_.erase(task.machine);
}

std::vector<wire::Placement> Scheduler::on_query(const wire::Query& query, Instant now,
                                                 const Asker& asker) {
  ledger_.expire(now);
  Round round{query, query.graph.tasks, now, asker};
  for (const wire::RefusedSend& refusal : query.refusals) remember_refusal(round, refusal);
  std::vector<Task>& tasks = round.tasks;
  // A later stage is taken to read about as much as the one before it.
  for (const auto& [writer, reader] : query.graph.communication) {
    if (tasks[reader].input_bytes == 0) tasks[reader].input_bytes = tasks[writer].input_bytes;
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    ledger_.remove({query.job, i});
    if (tasks[i].machine.empty() || tasks[i].machine == wire::kLocal) continue;
    ledger_.enter({query.job, i}, tasks[i].machine, cpu_seconds(tasks[i]), now);
  }

  std::vector<wire::Placement> placements;
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (!tasks[i].needs_placement()) continue;
    const std::string reason = reason_to_keep(round, query.graph.tasks[i]);
    const wire::Placement& placed =
        placements.emplace_back(reason.empty() ? choose(round, i) : wire::Placement{i, "", reason});
    tasks[i].machine = name_of(placed.machine);
    if (!placed.machine.empty()) sending_until_ = now + kGapInBurst;
    if (placed.counted) ledger_.enter({query.job, i}, tasks[i].machine, cpu_seconds(tasks[i]), now);
  }
  return placements;
}

std::string Scheduler::reason_to_keep(const Round& round, const Task& task) const {
  const auto own_load = loads_.find(machine_);
  if (config_.placement.empty()) return "the send file allows no other machine";
  if (!task.anywhere && !is_eligible(task.words[0])) return "not eligible";
  for (const std::string& reason : {user_must_stay(config_, round.asker.user),
                                    task_must_stay(config_, {0, task.words[0], {task.words[0]}},
                                                   round.query.directory, find_program_)}) {
    if (!reason.empty()) return reason;
  }
  if (own_load == loads_.end()) return "no loads are known";
  if (task.anywhere) return "";
  if (config_.unload && !config_.unload->holds(config_.unload->value_in(own_load->second))) {
    return "the load is outside UNLOAD " + config_.unload->text;
  }
  // Without a file to measure, one short run says nothing of the next.
  return task.input_bytes > 0 && cpu_seconds(task) < kDispatchSeconds ? "too short to gain" : "";
}

// A name means this machine's own program of that name if it has one, and not a user's ./sort.
bool Scheduler::is_eligible(const std::string& program) const {
  return std::ranges::any_of(config_.eligible, [&](const Name& name) {
    if (base_name(name.text) != base_name(program)) return false;
    const auto listed = find_program_(name.text);
    if (!listed) return !contains(name.text, '/');
    const auto given = find_program_(program);
    return given && given->is(*listed);
  });
}

wire::Placement Scheduler::choose(const Round& round, size_t number) const {
  const bool must_leave = round.tasks[number].anywhere;
  wire::Placement best{number, "", "no other machine can take it", true};
  double earliest = must_leave ? 1e300 : expected_finish(round, number, machine_);
  bool any_willing = false;
  int explained = 0;
  for (const std::string& machine : candidates()) {
    if (has_refused(round, number, machine)) continue;
    const std::string objection =
        round.asker.objection
            ? round.asker.objection(machine, loads_.at(machine), round.tasks[number].words)
            : "";
    if (!objection.empty()) {
      if (!any_willing && ++explained <= kMostExplained)
        best.reason += "; hints rule out " + machine + ": " + objection;
      continue;
    }
    any_willing = true;
    best.reason = must_leave ? "LB_ON=any" : "earliest expected finish";
    if (const double finish = expected_finish(round, number, machine); finish < earliest) {
      earliest = finish;
      best.machine = machine;
    }
  }
  return best;
}

std::vector<std::string> Scheduler::candidates() const {
  std::vector<std::string> machines;
  for (const auto& [machine, load] : loads_) {
    if (machine != machine_ && config_.allows(machine)) machines.push_back(machine);
  }
  return machines;
}

bool Scheduler::has_refused(const Round& round, size_t number, const std::string& machine) const {
  for (const wire::RefusedSend& refusal : round.query.refusals) {
    if (refusal.task == number && refusal.machine == machine) return true;
  }
  return std::ranges::any_of(
      std::array{Refusal::kHard, Refusal::kSoft, Refusal::kDirectory}, [&](Refusal kind) {
        const auto found = shunned_.find(shun_key(round, number, machine, kind));
        return found != shunned_.end() && found->second > round.now;
      });
}

// What one user is refused says nothing of the others, unless the machine is busy.
std::string Scheduler::shun_key(const Round& round, size_t number, const std::string& machine,
                                Refusal kind) {
  if (kind == Refusal::kDirectory)
    return machine + " in " + round.asker.user + ' ' + round.query.directory;
  if (kind != Refusal::kHard) return machine;
  return machine + " for " + round.asker.user + ' ' + round.tasks[number].words[0];
}

void Scheduler::remember_refusal(const Round& round, const wire::RefusedSend& refusal) {
  if (!loads_.contains(refusal.machine)) return;
  const Instant now = round.now;
  const std::string key = shun_key(round, refusal.task, refusal.machine, refusal.kind);
  if (refusal.kind == Refusal::kHard) shunned_[key] = now + config_.update_period;
  if (refusal.kind == Refusal::kDirectory) shunned_[key] = now + kDirectoryPause;
  // A machine that keeps on refusing, or is hung, is tried less and less often.
  if (refusal.kind == Refusal::kSoft && shunned_[key] <= now) {
    std::chrono::seconds& pause = pauses_[refusal.machine];
    pause = std::clamp(2 * pause, std::chrono::seconds(1), kLongestPause);
    shunned_[key] = now + pause;
  }
}

bool Scheduler::is_sending(Instant now) const {
  return now < sending_until_ || ledger_.backlog_beside(machine_).unconfirmed > 0;
}

size_t Scheduler::whole_cpus() const {
  const auto own = loads_.find(machine_);
  return static_cast<size_t>(own != loads_.end() ? std::clamp(own->second.ncpus, 1.0, 1e6) : 1);
}

bool Scheduler::knows_cost(const Task& task) const {
  const auto estimate = costs_.estimate(task);
  return estimate && estimate->exact;
}

double Scheduler::cpu_seconds(const Task& task) const {
  const double guess =
      kGuessedSeconds + static_cast<double>(task.input_bytes) / kGuessedBytesPerSecond;
  const auto estimate = costs_.estimate(task);
  if (!estimate) return guess;
  const double learnt = static_cast<double>(estimate->usage.cpu_us) / 1e6;
  return estimate->exact && task.input_bytes > 0 ? learnt : std::max(learnt, guess);
}

double Scheduler::expected_finish(const Round& round, size_t number,
                                  const std::string& machine) const {
  const Task& task = round.tasks[number];
  const Load& load = loads_.at(machine);
  const Ledger::Backlog ours = ledger_.backlog(machine);
  const double cost = cpu_seconds(task);
  const double cpus = std::max(load.ncpus, 0.01);
  const double share = std::min(cpus, 1.0);  // the most that one task can use

  // Of others' tasks only the number can be guessed; each is taken to be a little shorter than
  // this.
  const double others = load.busy / share - static_cast<double>(ours.tasks);
  const size_t dispatches = machine == machine_ ? ledger_.backlog_beside(machine).tasks : 0;
  const double work = kOriginSecondsPerDispatch * static_cast<double>(dispatches) +
                      ours.cpu_seconds + cost * (1 + (others > kNoise ? 0.9 * others : 0));
  double finish =
      std::max(work / cpus, cost / share) + (machine == machine_ ? 0 : kDispatchSeconds);
  for (const auto& [one, other] : round.query.graph.communication) {
    if (one != number && other != number) continue;
    const std::string& neighbour = round.tasks[one == number ? other : one].machine;
    if (!neighbour.empty() && name_of(neighbour) != machine) {
      finish += static_cast<double>(task.input_bytes) / kNetworkBytesPerSecond;
    }
  }
  return finish;
}

std::string Scheduler::name_of(const std::string& machine) const {
  return machine.empty() || machine == wire::kLocal ? machine_ : machine;
}

}  // namespace lb::daemons
