#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/places.hpp"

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
    if (entry.second.is_hidden) continue;  // it may be reading the shell's own output
    if (const int signal = await(shell, [&] { return is_settled(shell, entry.second.state()); })) {
      return kSignalled + signal;
    }
  }
  for (auto entry = jobs.begin(); entry != jobs.end();) {
    const Job& job = (entry++)->second;
    if (job.state() == Job::State::Done && !job.is_hidden) shell.jobs.remove(job);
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

// Until one of the jobs has ended, or any job if none is named.
Outcome wait_for_next(Shell& shell, Args operands, std::string_view pid_variable) {
  std::vector<const Job*> jobs;
  for (const std::string& operand : operands) jobs.push_back(find_job(shell, operand));
  if (operands.empty() && !shell.jobs.is_inherited()) {
    for (const auto& [number, job] : shell.jobs.all())
      jobs.push_back(job.is_hidden ? nullptr : &job);
  }
  std::erase(jobs, nullptr);
  const auto first_done = [&] { return std::ranges::find(jobs, Job::State::Done, &Job::state); };
  if (const int signal = await(shell, [&] { return jobs.empty() || first_done() != jobs.end(); }))
    return kSignalled + signal;
  if (first_done() == jobs.end()) return kNotFound;
  const Job& job = **first_done();
  if (!pid_variable.empty())
    store(shell, require_place(shell, pid_variable), job.processes.back().pid);
  const int status = job.status();
  shell.jobs.retire(job);
  return status;
}

}  // namespace

Outcome builtin_wait(Shell& shell, Args args) {
  bool next = false;
  std::string_view pid_variable;
  OptionReader options(args, "fnp:");
  while (const char letter = options.next()) {
    next |= letter == 'n';
    if (letter == 'p') pid_variable = options.value();
  }
  const Args operands = options.operands();
  if (next) return wait_for_next(shell, operands, pid_variable);

  if (operands.empty()) return wait_for_all(shell);
  int status = 0;
  for (const std::string& operand : operands) {
    const auto retired = shell.jobs.retired_status(parse_count(operand).value_or(0));
    status = shell.options.posix ? kNotFound : retired.value_or(kNotFound);
    const Job* job = find_job(shell, operand);
    if (!job) continue;
    // The id of the last process stands for the whole pipeline.
    const auto process =
        std::ranges::find(job->processes, parse_count(operand).value_or(0), &Job::Process::pid);
    const bool whole = job->processes.end() - process <= 1;
    const auto is_over = [&] { return is_settled(shell, whole ? job->state() : process->state); };
    if (const int signal = await(shell, is_over)) return kSignalled + signal;
    status = whole ? job->status() : process->status();
    if (!pid_variable.empty())
      store(shell, require_place(shell, pid_variable),
            whole ? job->processes.back().pid : process->pid);
    if (whole && job->state() == Job::State::Done) shell.jobs.retire(*job);
  }
  return status;
}

}  // namespace lb::shell
