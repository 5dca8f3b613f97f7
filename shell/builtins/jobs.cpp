// jobs, disown, fg and bg.
#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/balancer.hpp"
#include "shell/exec/children.hpp"

namespace lb::shell {
namespace {

Job& controlled_job(Shell& shell, std::string_view id) {
  if (!shell.controls_jobs) throw Error{"job control is off"};
  shell.jobs.poll();
  Job& job = shell.jobs.find(id);
  if (job.group == 0 || shell.jobs.is_inherited())
    throw Error{std::string(id) + ": not under job control"};
  return job;
}

// POSIX fixes the form of the state.
std::string whereabouts(Shell& shell, const Job& job) {
  std::vector<std::string> places;
  for (const Job::Process& process : job.processes) {
    if (shell.options.posix || process.state == Job::State::Done) continue;
    const std::string place = shell.balancer->whereabouts(process.pid);
    if (!place.empty() && !contains(places, place)) places.push_back(place);
  }
  return join_words(places, ", ");
}

void resume_in_background(Shell& shell, std::string_view id) {
  Job& job = controlled_job(shell, id);
  shell.out << '[' << std::to_string(job.number) << "] " << job.text << '\n';
  shell.out.flush();
  shell.jobs.make_current(job);
  shell.last_background = job.processes.back().pid;
  job.resume();
}

}  // namespace

Outcome builtin_jobs(Shell& shell, Args args) {
  char format = 0;
  std::optional<Job::State> wanted;
  OptionReader options(args, "lprs");
  while (const char letter = options.next()) {
    if (letter == 'l' || letter == 'p') format = letter;
    if (letter == 'r' || letter == 's')
      wanted = letter == 'r' ? Job::State::Running : Job::State::Stopped;
  }
  shell.jobs.poll();
  std::vector<Job*> chosen;
  const int status = for_each_operand(shell, args, options.operands(), [&](const std::string& id) {
    Job* job = &shell.jobs.find(id);
    if (std::ranges::find(chosen, job) == chosen.end()) chosen.push_back(job);
  });
  if (options.operands().empty()) {
    for (auto& [number, job] : shell.jobs.all()) {
      // A subshell cannot make its parent forget a finished job, so $(jobs) would count it for
      // ever.
      if (!job.is_hidden && (!shell.jobs.is_inherited() || job.state() != Job::State::Done))
        chosen.push_back(&job);
    }
  }

  const auto marked = shell.jobs.current_and_previous();
  for (Job* job : chosen) {
    if (wanted && job->state() != wanted) continue;
    if (format == 'p') {
      shell.out << std::to_string(job->processes.front().pid) << '\n';
      continue;
    }
    shell.out << JobTable::describe(*job, marked, format == 'l', whereabouts(shell, *job));
    job->changed = false;
    if (job->state() == Job::State::Done) shell.jobs.retire(*job);
  }
  return status;
}

Outcome builtin_disown(Shell& shell, Args args) {
  bool all = false;
  bool running_only = false;
  bool stays_listed = false;
  OptionReader options(args, "ahr");
  while (const char letter = options.next())
    (letter == 'h' ? stays_listed : letter == 'r' ? running_only : all) = true;
  const auto disown = [&](Job& job) {
    job.survives_hangup = true;
    if (!stays_listed && (!running_only || job.state() == Job::State::Running))
      shell.jobs.remove(job);
  };
  auto& jobs = shell.jobs.all();
  if (options.operands().empty() && !all && !running_only) disown(shell.jobs.find("%+"));
  for (auto entry = jobs.begin();
       options.operands().empty() && (all || running_only) && entry != jobs.end();) {
    Job& job = (entry++)->second;
    if (!job.is_hidden) disown(job);
  }
  return for_each_operand(shell, args, options.operands(), [&](const std::string& id) {
    Job* by_pid = shell.jobs.find_by_pid(parse_count(id).value_or(0));
    disown(by_pid ? *by_pid : shell.jobs.find(id));
  });
}

Outcome builtin_fg(Shell& shell, Args args) {
  const Args operands = operands_of(args);
  require_at_most(operands, 1);
  Job& job = controlled_job(shell, operands.empty() ? "%+" : operands[0]);
  shell.out << job.text << '\n';
  shell.out.flush();
  const auto shell_modes = shell.terminal.modes();
  if (job.state() == Job::State::Stopped) shell.terminal.set_modes(job.modes);
  job.modes = shell_modes;
  shell.terminal.give_to(job.group);
  job.resume();
  return wait_in_foreground(shell, job);
}

Outcome builtin_bg(Shell& shell, Args args) {
  const Args operands = operands_of(args);
  if (operands.empty()) resume_in_background(shell, "%+");
  return for_each_operand(shell, args, operands,
                          [&](const std::string& id) { resume_in_background(shell, id); });
}

}  // namespace lb::shell
