#include "daemons/policy/earliest_finish.hpp"

#include <limits>

namespace lb::daemons {
namespace {

constexpr double kDispatchSeconds = 0.003;
constexpr double kNetworkBytesPerSecond = 200e6;
constexpr double kThrashing = 10;
// A longer pipeline is placed on one machine, since the search grows with the square of it.
constexpr size_t kMostStagesSpread = 16;

// Some of a job's tasks, on one machine.
struct Share {
  double work = 0;
  double longest = 0;
  double tasks = 0;
  double peak_kb = 0;

  void add(const Demand& demand) {
    work += demand.work;
    longest = std::max(longest, demand.work);
    tasks += 1;
    peak_kb += demand.peak_kb;
  }
};

struct Candidate {
  const Machine* machine;
  Backlog backlog;

  // The CPUs are shared equally, so a task delays another by no more than that one's own length.
  double finish(const Share& share) const {
    double work = share.work;
    for (const double left : backlog.left) work += backlog.weight * std::min(left, share.longest);
    const double tasks = backlog.weight * static_cast<double>(backlog.left.size()) + share.tasks;
    return std::max(work / (tasks * machine->pace(tasks)), share.longest / machine->pace(1)) *
           memory_penalty(*machine, share.peak_kb);
  }
};

class Search {
 public:
  Search(const Job& job, const Machines& machines, Instant now) : job_(job) {
    for (size_t task = 0; task < job.tasks.size(); ++task) {
      if (job.tasks[task].machine == nullptr) open_.push_back(task);
    }
    const auto suits = [&](const Machine& machine) {
      return std::ranges::any_of(open_, [&](size_t task) { return job.may_use(task, machine); });
    };
    std::vector<const Machine*> listed = machines.most_promising(kShortlist, suits);
    for (const Job::Task& task : job.tasks) {
      if (task.machine != nullptr && !contains(listed, task.machine))
        listed.push_back(task.machine);
    }
    candidates_.reserve(listed.size());
    for (const Machine* machine : listed) candidates_.push_back({machine, machine->backlog(now)});
    for (const size_t task : open_) {
      for (const Machine* machine : listed) allowed_.push_back(job.may_use(task, *machine));
    }
    leave_room_for_rivals();
  }

  // Starts with all stages on one machine, and moves single stages for as long as that gains.
  Choice run() {
    Choice choice;
    for (const Job::Task& task : job_.tasks) choice.push_back(task.machine);
    for (size_t i = 0; i < open_.size(); ++i) choice[open_[i]] = first_allowed(i);
    best_ = choice;
    earliest_ = finish(choice);
    for (size_t where = 0; where < candidates_.size(); ++where) {
      for (size_t i = 0; i < open_.size(); ++i)
        choice[open_[i]] = is_allowed(i, where) ? candidates_[where].machine : first_allowed(i);
      consider(choice);
    }
    for (bool gained = open_.size() > 1 && open_.size() <= kMostStagesSpread; gained;)
      gained = move_single_stages();
    return best_;
  }

 private:
  bool is_allowed(size_t open, size_t where) const {
    return allowed_[open * candidates_.size() + where];
  }

  const Machine* first_allowed(size_t open) const {
    for (size_t where = 0; where < candidates_.size(); ++where) {
      if (is_allowed(open, where)) return candidates_[where].machine;
    }
    return nullptr;
  }

  // One that cannot leave will run on the origin. A heavier one gets the first pick.
  void leave_room_for_rivals() {
    double own_work = 0;
    for (const size_t task : open_) own_work += job_.tasks[task].demand.work;
    for (const Job::Rival& rival : job_.rivals) {
      if (rival.may_leave && rival.demand.work <= own_work) continue;
      Share share;
      share.add(rival.demand);
      const auto finish = [&](const Candidate& each) { return each.finish(share); };
      Candidate& host =
          rival.may_leave ? *std::ranges::min_element(candidates_, {}, finish) : candidates_[0];
      host.backlog.left.push_back(rival.demand.work);
    }
  }

  bool move_single_stages() {
    bool gained = false;
    for (size_t i = 0; i < open_.size(); ++i) {
      Choice choice = best_;
      for (size_t where = 0; where < candidates_.size(); ++where) {
        choice[open_[i]] = candidates_[where].machine;
        gained |= is_allowed(i, where) && consider(choice);
      }
    }
    return gained;
  }

  bool consider(const Choice& choice) {
    const double seconds = finish(choice);
    if (!(seconds < earliest_)) return false;
    earliest_ = seconds;
    best_ = choice;
    return true;
  }

  double finish(const Choice& choice) const {
    // Relieving one of two equally loaded machines gains nothing yet, but is the way to a gain.
    constexpr double kWeightOfTheRest = 0.01;
    double latest = 0;
    double squares = 0;
    for (const Candidate& candidate : candidates_) {
      Share share;
      for (size_t task = 0; task < choice.size(); ++task) {
        if (choice[task] == candidate.machine ||
            (choice[task] == nullptr && candidate.machine->is_origin()))
          share.add(job_.tasks[task].demand);
      }
      if (share.tasks == 0) continue;
      const double seconds = candidate.finish(share);
      latest = std::max(latest, seconds);
      squares += seconds * seconds;
    }
    return latest + kWeightOfTheRest * squares / std::max(latest, 1e-9) +
           carriage_seconds(job_, choice);
  }

  const Job& job_;
  std::vector<size_t> open_;
  std::vector<Candidate> candidates_;  // the origin first
  std::vector<bool> allowed_;
  Choice best_;
  double earliest_ = std::numeric_limits<double>::infinity();
};

}  // namespace

double carriage_seconds(const Job& job, const Choice& choice) {
  const auto remote = [&](size_t task) {
    return choice[task] == nullptr || choice[task]->is_origin() ? nullptr : choice[task];
  };
  double seconds = 0;
  for (size_t task = 0; task < choice.size(); ++task)
    seconds += remote(task) != nullptr ? kDispatchSeconds : 0;
  for (const Job::Pipe& pipe : job.pipes) {
    if (remote(pipe.writer) != remote(pipe.reader)) seconds += pipe.bytes / kNetworkBytesPerSecond;
  }
  return seconds;
}

double memory_penalty(const Machine& machine, double peak_kb) {
  return machine.has_memory_for(peak_kb) ? 1 : kThrashing;
}

Choice EarliestFinish::place(const Job& job, const Machines& machines, Instant now) {
  return Search(job, machines, now).run();
}

}  // namespace lb::daemons
