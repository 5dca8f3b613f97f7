#include "shell/exec/last_stage.hpp"

#include "shell/exec/pipeline.hpp"
#include "shell/exec/redirections.hpp"

namespace lb::shell {

Outcome run_with_last_stage_here(Shell& shell, const parser::Pipeline& pipeline) {
  parser::Pipeline front = pipeline;
  const parser::Command& last = *front.stages.pop_back();
  std::optional<Pipe> pipe = make_high_pipe();
  if (!pipe) throw system_error("cannot make a pipe", kMisuse);

  // In the table, the job is told of its ends even if the last stage is what waits for them.
  Job started = start_job(shell, front, Role::Foreground, &*pipe);
  started.is_hidden = true;
  Job& job = shell.jobs.add(std::move(started));
  Outcome outcome;
  {
    const Redirections input(shell);
    if (!shell.descriptors.save(STDIN_FILENO) ||
        !move_descriptor(std::move(pipe->read), STDIN_FILENO))
      throw system_error("cannot read the pipe", kMisuse);
    outcome = execute(shell, last);
  }
  if (outcome.jump >= Jump::Exit) return outcome;

  job.processes.push_back(Job::Process::ended_with(outcome.status));
  outcome.status = wait_in_foreground(shell, job, &shell.computed.pipe_statuses).status;
  return outcome;
}

}  // namespace lb::shell
