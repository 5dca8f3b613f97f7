#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "shell/os/signals.hpp"
#include "shell/state/job.hpp"

namespace lb::shell {

// The background and stopped jobs, and the only caller of waitpid.
class JobTable {
 public:
  // Beyond this many finished jobs that nobody has waited for, the oldest are forgotten.
  static constexpr size_t kMostRemembered = 32768;

  Job& add(Job job);
  void remove(const Job& job);
  // Removes a finished job that has been reported, but keeps its status for `wait`.
  void retire(const Job& job);
  std::optional<int> retired_status(pid_t pid) const;
  void make_current(Job& job) { job.last_touched = ++clock_; }

  // By number. A subshell can list its parent's until it starts one, but cannot wait for them.
  size_t unfinished() const { return inherited_ ? 0 : jobs_.size() - finished_; }
  std::map<int, Job>& all() { return jobs_; }
  bool is_inherited() const { return inherited_; }
  void enter_subshell() { inherited_ = true; }

  Job* find_by_pid(pid_t pid);
  // For %1, %+, %name and so on. Throws unless exactly one job fits.
  Job& find(std::string_view id);
  // The current job and the previous one; either may be null.
  std::pair<Job*, Job*> current_and_previous();
  // A line for `jobs`.
  static std::string describe(const Job& job, std::pair<Job*, Job*> marked, bool with_group,
                              const std::string& whereabouts = "");

  // Notes what has happened to any child, without waiting. False if there are no children.
  // `unlisted` is a job outside the table, whose ends must not be lost.
  bool poll(Job* unlisted = nullptr);
  // Until the job, which need not be in the table, has ended, or has stopped under job control.
  // Also returns if one of the signals is caught.
  void wait_for(Job& job, SignalSet giving_up_at);

 private:
  void record(pid_t pid, int wait_status);
  void forget_oldest();

  std::map<int, Job> jobs_;
  std::unordered_map<pid_t, Job*> by_pid_;
  std::unordered_map<pid_t, int> retired_;
  size_t finished_ = 0;
  uint64_t clock_ = 0;
  bool inherited_ = false;
};

}  // namespace lb::shell
