// From a query to the policy, and from its choice to the ledger and the reply.
#include "base/paths.hpp"
#include "daemons/policy/scheduler.hpp"
#include "planner/signature.hpp"
#include "remote/files/programs.hpp"

namespace lb::daemons {
namespace {

constexpr int kMostExplained = 3;

std::string objection_of(const Inquiry& inquiry, size_t task, const Machine& machine) {
  const auto& objection = inquiry.asker.objection;
  return objection
             ? objection(machine.name(), machine.load(), inquiry.query.graph.tasks[task].words)
             : "";
}

double unpacked_bytes_per_second(std::string_view program) {
  const auto has = [&](std::string_view part) {
    return program.find(part) != std::string_view::npos;
  };
  if (program.starts_with('b') && has("z")) return 25e6;
  return has("xz") || has("lzma") || has("lzip") ? 60e6 : 200e6;
}

double bytes_written(const planner::Task& task, const Demand& demand) {
  const auto input = static_cast<double>(demand.input_bytes);
  if (remote::decompresses(task.words))
    return std::max(input, demand.work * unpacked_bytes_per_second(base_name(task.words[0])));
  return input > 0 ? input : demand.work * kGuessedBytesPerSecond;
}

}  // namespace

std::vector<wire::Placement> Scheduler::on_query(wire::Query query, Instant now, Asker asker) {
  Inquiry inquiry = examine(std::move(query), std::move(asker), false, now);
  if (std::ranges::any_of(inquiry.tasks, &Inquiry::Task::open))
    bind(inquiry, policy_->place(job_of(inquiry, now), machines_, now));
  return book(inquiry, "", true, now);
}

// The job's tasks are those of the query that are not for later, in the same order.
Job Scheduler::job_of(const Inquiry& inquiry, Instant now) const {
  const planner::TaskGraph& graph = inquiry.query.graph;
  Job job;
  std::vector<size_t> members;
  for (size_t i = 0; i < graph.tasks.size(); ++i) {
    const Inquiry::Task& task = inquiry.tasks[i];
    if (!graph.tasks[i].later) {
      members.push_back(i);
      const Machine* machine = machines_.find(task.machine);
      job.tasks.push_back({task.demand, task.open ? nullptr
                                        : machine ? machine
                                                  : &machines_.origin()});
    } else if (!inquiry.follows_another(i)) {
      job.rivals.push_back({task.demand, task.eligible});
    }
  }
  const auto index_of = [&](size_t task) -> size_t {
    return std::ranges::lower_bound(members, task) - members.begin();
  };
  for (const auto& [writer, reader] : graph.communication) {
    if (graph.tasks[writer].later || graph.tasks[reader].later) continue;
    job.pipes.push_back({index_of(writer), index_of(reader),
                         bytes_written(graph.tasks[writer], inquiry.tasks[writer].demand)});
  }
  job.may_use = [this, &inquiry, members = std::move(members), now](size_t task,
                                                                    const Machine& machine) {
    return may_use(inquiry, members[task], machine, now);
  };
  return job;
}

bool Scheduler::may_use(const Inquiry& inquiry, size_t task, const Machine& machine,
                        Instant now) const {
  const wire::Query& query = inquiry.query;
  const planner::Task& asked = query.graph.tasks[task];
  if (machine.is_origin()) return !asked.anywhere;
  const auto is_this = [&](const wire::RefusedSend& refusal) {
    return refusal.task == task && refusal.machine == machine.name();
  };
  return std::ranges::none_of(query.refusals, is_this) &&
         !refusals_.would_refuse({machine.name(), inquiry.asker.user, query.directory,
                                  asked.words[0], machine.tenants()},
                                 now) &&
         objection_of(inquiry, task, machine).empty();
}

void Scheduler::bind(Inquiry& inquiry, const Choice& choice) const {
  auto chosen = choice.begin();
  for (size_t i = 0; i < inquiry.tasks.size(); ++i) {
    if (inquiry.query.graph.tasks[i].later) continue;
    const Machine* machine = *chosen++;
    if (inquiry.tasks[i].open) inquiry.tasks[i].machine = name_of(machine ? machine->name() : "");
  }
}

std::vector<wire::Placement> Scheduler::book(const Inquiry& inquiry, const std::string& script,
                                             bool awake, Instant now) {
  std::vector<wire::Placement> placements;
  for (size_t i = 0; i < inquiry.tasks.size(); ++i) {
    const planner::Task& asked = inquiry.query.graph.tasks[i];
    const Inquiry::Task& task = inquiry.tasks[i];
    if (asked.later || asked.machine == wire::kLocal) continue;
    if (asked.needs_placement()) {
      const bool stays = task.machine == machines_.origin().name();
      placements.push_back(
          {i, stays ? "" : task.machine, task.open ? explain(inquiry, i, now) : task.kept, true});
    }
    // What the policy was not asked about counts only once it runs.
    if (!task.kept.empty()) continue;
    ledger_.enter(
        {inquiry.query.job, i},
        {task.machine, task.profile, task.eligible, script, planner::shape_hash(asked.words), now},
        task.demand, awake);
  }
  return placements;
}

std::string Scheduler::explain(const Inquiry& inquiry, size_t task, Instant now) const {
  const auto is_willing = [&](const Machine* machine) {
    return !machine->is_origin() && may_use(inquiry, task, *machine, now);
  };
  const bool stays = inquiry.tasks[task].machine == machines_.origin().name();
  if (!stays || std::ranges::any_of(machines_.all(), is_willing)) {
    if (!stays && inquiry.query.graph.tasks[task].anywhere) return "LB_ON=any";
    return stays && inquiry.tasks[task].demand.work < kTooShort ? "too short to gain"
                                                                : policy_->reason();
  }
  std::string reason = "no other machine can take it";
  int explained = 0;
  for (const Machine* machine : machines_.all()) {
    const std::string objection = machine->is_origin() ? "" : objection_of(inquiry, task, *machine);
    if (objection.empty()) continue;
    reason += "; hints rule out " + machine->name() + ": " + objection;
    if (++explained == kMostExplained) break;
  }
  return reason;
}

}  // namespace lb::daemons
