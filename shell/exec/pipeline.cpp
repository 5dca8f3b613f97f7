#include "shell/exec/pipeline.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "base/words.hpp"
#include "parser/printer.hpp"
#include "shell/exec/assignments.hpp"
#include "shell/exec/external.hpp"
#include "shell/exec/in_place.hpp"
#include "shell/exec/placement.hpp"
#include "shell/exec/quick_stages.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/trap_actions.hpp"

namespace lb::shell {
namespace {

using parser::Command;

ino_t inode_of(const Fd& pipe) {
  struct stat info {};
  if (pipe) ::fstat(pipe.get(), &info);
  return info.st_ino;
}

// One stage, in its forked child.
struct Stage {
  const Command& command;
  const std::optional<ExpandedCommand>& expanded;
  size_t index;
  Dispatch* dispatch;

  [[noreturn]] void run(Shell& shell, Fd input, Fd output) const {
    StageDescriptors descriptors;
    if (dispatch) {
      std::vector<int> redirected;
      for (const parser::Redirection& each : command.redirections) redirected.push_back(each.fd);
      dispatch->enter(index, redirected);
      descriptors = {inode_of(input), inode_of(output), opened_by(command.redirections)};
    }
    shell.has_own_input |= static_cast<bool>(input);
    if (input && move_descriptor(std::move(input), STDIN_FILENO)) shell.input.own(STDIN_FILENO);
    if (output) move_descriptor(std::move(output), STDOUT_FILENO);
    if (!expanded) execute_and_exit(shell, command);
    try {
      ::_exit(run_expanded(shell, descriptors));
    } catch (const Error& error) {
      ::_exit(shell.abort(error).status);
    }
  }

  int run_expanded(Shell& shell, const StageDescriptors& descriptors) const {
    Redirections redirections(shell);
    if (!redirections.apply(command.redirections)) return kFailure;
    redirections.make_permanent();
    if (dispatch) dispatch->start(index, descriptors);
    return replace_process(shell, expanded->program, expanded->argv,
                           c_strings(expanded->environment).data());
  }
};

void trace(Shell& shell, const Command& command, const ExpandedCommand& expanded) {
  const auto& assignments = command.as<parser::SimpleCommand>().assignments;
  const Variables::Scope scope(shell.variables);
  assign_for_command(shell, assignments);
  trace_command(shell, assignments, expanded.argv, STDERR_FILENO);
}

Outcome run_in_foreground(Shell& shell, Job job, const Command& command) {
  if (job.group != 0) job.text = parser::print(command);
  return wait_in_foreground(shell, job, &shell.computed.pipe_statuses);
}

// Returns 0, or the status of a failure, which is the subshell's alone.
int redirect_subshell(Shell& shell, const Command& subshell, Redirections& redirections) {
  if (subshell.redirections.empty()) return 0;
  shell.set_line(subshell.line);
  const Override for_child(shell.redirects_for_child, true);
  try {
    return redirections.apply(subshell.redirections) ? 0 : kFailure;
  } catch (const Error& error) {
    return shell.abort(error).status;
  }
}

bool leaves_no_trace(const parser::Redirection& redirection) {
  return !redirection.fd_variable && !redirection.target->has_side_effects();
}

std::optional<int> run_without_fork(Shell& shell, const parser::Subshell& subshell) {
  // Under job control it can be stopped, and so has to be a process.
  if (shell.controls_jobs) return std::nullopt;
  // A trapped signal must not disturb it while it waits for a named pipe.
  const bool traps_signals = (shell.traps.caught_signals() & ~shell.traps.ending_signals()) != 0;
  if (!subshell.redirections.empty() &&
      (traps_signals || !std::ranges::all_of(subshell.redirections, leaves_no_trace) ||
       !suits_in_place(shell, *subshell.body, subshell.verdict)))
    return std::nullopt;
  Redirections redirections(shell);
  if (const int status = redirect_subshell(shell, subshell, redirections)) return status;
  return run_in_place(shell, *subshell.body, subshell.verdict, nullptr);
}

}  // namespace

Job start_job(Shell& shell, const Command& command, Role role, Pipe* result) {
  shell.set_line(command.line);
  shell.input.share();
  const std::vector<const Command*> stages = stages_of(command);
  // A lone background command is placed by its own process, so that the shell need not wait.
  Step step = role == Role::Background && stages.size() == 1 ? Step{{std::nullopt}}
                                                             : expand_ahead(shell, stages);
  step.background = role == Role::Background;
  // PS4 may run a command, and waiting for that would reap a stage that had been started.
  for (size_t i = 0; shell.options.xtrace && i < stages.size(); ++i) {
    if (step.stages[i]) trace(shell, *stages[i], *step.stages[i]);
  }
  const std::unique_ptr<Dispatch> dispatch = place_pipeline(shell, step);

  Job job{.pipefail = shell.options.pipefail};
  Fd input;
  for (size_t i = 0; i < stages.size(); ++i) {
    Pipe next;
    if (i + 1 < stages.size()) {
      auto made = make_high_pipe();
      if (!made) throw system_error("cannot make a pipe", kMisuse);
      next = std::move(*made);
    } else if (result) {
      next.write = std::move(result->write);
    }
    const auto& expanded = step.stages[i];
    const bool is_started =
        !dispatch && can_spawn(shell, role) &&
        (expanded ? spawn_stage(shell, job, *stages[i], *expanded, input, next.write)
                  : i == 0 && print_stage(shell, job, *stages[i], role, next));
    if (!is_started && fork_into(shell, job, role)) {
      next.read.reset();
      if (result) *result = {};
      const bool is_lone_compound = stages.size() == 1 && command.kind != Command::Kind::Simple;
      if (role == Role::Background &&
          (is_lone_compound || shell.options.as_bash || shell.options.interactive))
        shell.job_body = stages[i];
      Stage{*stages[i], expanded, i, dispatch.get()}.run(shell, std::move(input),
                                                         std::move(next.write));
    }
    input = std::move(next.read);
  }
  if (dispatch) dispatch->commit();
  return job;
}

Outcome run_pipeline(Shell& shell, const Command& pipeline) {
  return run_in_foreground(shell, start_job(shell, pipeline, Role::Foreground), pipeline);
}

Outcome run_subshell(Shell& shell, const parser::Subshell& subshell, Then then) {
  if (const auto status = run_without_fork(shell, subshell)) return *status;
  Job job;
  if (may_take_over(shell, then)) {
    become_subshell(shell);
  } else if (!fork_into(shell, job, Role::Foreground)) {
    return run_in_foreground(shell, std::move(job), subshell);
  }
  Redirections redirections(shell);
  if (const int status = redirect_subshell(shell, subshell, redirections))
    exit_shell(shell, status);
  redirections.give_to_process();
  execute_and_exit(shell, *subshell.body);
}

Outcome run_in_background(Shell& shell, const parser::Background& background) {
  shell.jobs.poll();
  shell.balancer->keep_pace(shell.jobs.unfinished(), [&] { return shell.variables.environment(); });
  Job& job = shell.jobs.add(start_job(shell, *background.body, Role::Background));
  job.text = parser::print(*background.body);
  shell.last_background = job.processes.back().pid;
  if (shell.is_prompting()) {
    write_all(STDERR_FILENO, "[" + std::to_string(job.number) + "] " +
                                 std::to_string(shell.last_background) + '\n');
  }
  return {};
}

}  // namespace lb::shell
