#include "shell/state/job_table.hpp"

#include <sys/wait.h>

#include <utility>

#include "shell/os/numbers.hpp"
#include "shell/os/signals.hpp"
#include "shell/state/outcome.hpp"

namespace lb::shell {
namespace {

constexpr size_t kStateColumn = 24;

}  // namespace

Job& JobTable::add(Job job) {
  if (std::exchange(inherited_, false)) {
    jobs_.clear();
    by_pid_.clear();
    retired_.clear();
    finished_ = 0;
  }
  if (finished_ > kMostRemembered) forget_oldest();
  // Hidden jobs take negative numbers, and leave the others to the user.
  job.number = job.is_hidden ? std::min(jobs_.empty() ? 0 : jobs_.begin()->first, 0) - 1
                             : std::max(jobs_.empty() ? 0 : jobs_.rbegin()->first, 0) + 1;
  Job& added = jobs_.emplace_hint(jobs_.end(), job.number, std::move(job))->second;
  for (const Job::Process& process : added.processes) by_pid_[process.pid] = &added;
  make_current(added);
  return added;
}

void JobTable::remove(const Job& job) {
  for (const Job::Process& process : job.processes) {
    const auto entry = by_pid_.find(process.pid);
    if (entry != by_pid_.end() && entry->second == &job) by_pid_.erase(entry);
  }
  if (job.state() == Job::State::Done && finished_ > 0) --finished_;
  jobs_.erase(job.number);
}

void JobTable::retire(const Job& job) {
  if (retired_.size() > kMostRemembered) retired_.clear();
  retired_[job.processes.back().pid] = job.status();
  remove(job);
}

std::optional<int> JobTable::retired_status(pid_t pid) const {
  const auto entry = retired_.find(pid);
  return entry != retired_.end() && !inherited_ ? std::optional(entry->second) : std::nullopt;
}

void JobTable::forget_oldest() {
  for (const auto& [number, job] : jobs_) {
    if (job.state() == Job::State::Done) return remove(job);
  }
}

Job* JobTable::find_by_pid(pid_t pid) {
  const auto entry = by_pid_.find(pid);
  return inherited_ || entry == by_pid_.end() ? nullptr : entry->second;
}

std::pair<Job*, Job*> JobTable::current_and_previous() {
  const auto rank = [](const Job* job) {
    return job ? std::pair(job->state() == Job::State::Stopped, job->last_touched)
               : std::pair(false, uint64_t{0});
  };
  Job* current = nullptr;
  Job* previous = nullptr;
  for (auto& [number, job] : jobs_) {
    if (!job.is_hidden && rank(&job) > rank(previous)) previous = &job;
    if (rank(previous) > rank(current)) std::swap(current, previous);
  }
  return {current, previous};
}

Job& JobTable::find(std::string_view id) {
  const std::string_view key = id.substr(id.starts_with('%') ? 1 : 0);
  Job* found = nullptr;
  if (key.empty() || key == "%" || key == "+" || key == "-") {
    const auto [current, previous] = current_and_previous();
    found = key == "-" && previous ? previous : current;
  } else if (const auto number = parse_count(key)) {
    if (const auto entry = jobs_.find(*number); entry != jobs_.end()) found = &entry->second;
  } else {
    for (auto& [unused, job] : jobs_) {
      const bool fits = key.starts_with('?') ? job.text.find(key.substr(1)) != std::string::npos
                                             : job.text.starts_with(key);
      if (fits && !job.is_hidden && std::exchange(found, &job))
        throw Error{std::string(id) + ": more than one job fits"};
    }
  }
  if (!found) throw Error{std::string(id) + ": no such job"};
  return *found;
}

std::string JobTable::describe(const Job& job, std::pair<Job*, Job*> marked, bool with_group,
                               const std::string& whereabouts) {
  std::string line = "[" + std::to_string(job.number) + "] ";
  line += &job == marked.first ? "+ " : &job == marked.second ? "- " : "  ";
  if (with_group) line += std::to_string(job.processes.front().pid) + ' ';
  std::string state = job.describe_state() + (whereabouts.empty() ? "" : " (" + whereabouts + ")");
  state.resize(std::max(state.size() + 1, kStateColumn), ' ');
  return line + state + job.text + '\n';
}

void JobTable::record(pid_t pid, int wait_status) {
  Job* job = find_by_pid(pid);
  if (!job) return;
  const Job::State before = job->state();
  job->record(pid, wait_status);
  const Job::State now = job->state();
  if (now == before) return;
  job->changed = now != Job::State::Running && !job->is_hidden;
  if (now == Job::State::Done) ++finished_;
  if (now == Job::State::Stopped) make_current(*job);
}

bool JobTable::poll(Job* unlisted) {
  int wait_status = 0;
  pid_t pid = 0;
  while ((pid = ::waitpid(-1, &wait_status, WNOHANG | WUNTRACED | WCONTINUED)) > 0) {
    const bool has_ended = WIFEXITED(wait_status) || WIFSIGNALED(wait_status);
    if (!unlisted || !has_ended || !unlisted->record(pid, wait_status)) record(pid, wait_status);
  }
  return pid == 0;
}

void JobTable::wait_for(Job& job, SignalSet giving_up_at) {
  // Any child will do: a background job that stayed a zombie would still answer to `kill -0`.
  while (job.state() == Job::State::Running && first_pending_signal(~giving_up_at) == 0) {
    int wait_status = 0;
    const pid_t pid = ::waitpid(-1, &wait_status, job.group != 0 ? WUNTRACED : 0);
    if (pid < 0 && errno != EINTR) throw system_error("cannot wait");
    if (pid > 0 && (job.number != 0 || !job.record(pid, wait_status))) record(pid, wait_status);
  }
}

}  // namespace lb::shell
