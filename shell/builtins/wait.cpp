#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/trap_actions.hpp"

namespace lb::shell {
namespace {

// Returns 0 once `is_over` holds, or the number of a trapped signal that came first.
template <typename Condition>
int await(Shell& shell, Condition is_over) {
  const SignalBlock block;
  while (true) {
    const bool has_children = shell.jobs.poll();
    // A trapped SIGCHLD is no reason to fail a wait that it completes.
    if (is_over() || !has_children) return 0;
    if (const int signal = interrupting_signal(shell)) return signal;
    block.await_signal();
  }
}

bool is_settled(const Shell& shell, Job::State state) {
  return state == Job::State::Done || (state == Job::State::Stopped && shell.is_prompting());
}

Outcome wait_for_all(Shell& shell) {
  if (shell.jobs.is_inherited()) return {};
  auto& jobs = shell.jobs.all();
  for (const auto& entry : jobs) {
    if (const int signal = await(shell, [&] { return is_settled(shell, entry.second.state()); })) {
      return kSignalled + signal;
    }
  }
  for (auto entry = jobs.begin(); entry != jobs.end();) {
    const Job& job = (entry++)->second;
    if (job.state() == Job::State::Done) shell.jobs.remove(job);
  }
  return {};
}

Job* find_job(Shell& shell, const std::string& operand) {
  if (!operand.starts_with('%')) return shell.jobs.find_by_pid(require_count(operand));
  try {
    return shell.jobs.is_inherited() ? nullptr : &shell.jobs.find(operand);
  } catch (const Error& error) {
    shell.report("wait: " + error.message);
    return nullptr;
  }
}

}  // namespace

Outcome builtin_wait(Shell& shell, Args args) {
  const Args operands = operands_of(args);
  if (operands.empty()) return wait_for_all(shell);
  int status = 0;
  for (const std::string& operand : operands) {
    status = kNotFound;
    const Job* job = find_job(shell, operand);
    if (!job) continue;
    // The id of the last process stands for the whole pipeline.
    const auto process =
        std::ranges::find(job->processes, parse_count(operand).value_or(0), &Job::Process::pid);
    const bool whole = job->processes.end() - process <= 1;
    const auto is_over = [&] { return is_settled(shell, whole ? job->state() : process->state); };
    if (const int signal = await(shell, is_over)) return kSignalled + signal;
    status = whole ? job->status() : process->status();
    if (whole && job->state() == Job::State::Done) shell.jobs.remove(*job);
  }
  return status;
}

}  // namespace lb::shell
