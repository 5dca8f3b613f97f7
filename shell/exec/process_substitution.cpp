#include <fcntl.h>

#include "shell/exec/children.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

// Well above what scripts name, and inherited.
constexpr int kFirstDescriptor = 63;

// Only the latest can be waited for, as $!.
void remember(Shell& shell, Job job) {
  const Job* previous = shell.jobs.find_by_pid(shell.last_background);
  if (previous && previous->is_hidden) shell.jobs.remove(*previous);
  job.is_hidden = true;
  shell.last_background = shell.jobs.add(std::move(job)).processes.back().pid;
}

}  // namespace

std::string substitute_process(Shell& shell, const parser::ProcessSubstitution& process) {
  std::optional<Pipe> pipe = make_high_pipe();
  if (!pipe) throw system_error("cannot make a pipe", kMisuse);
  Fd theirs = std::move(process.reads ? pipe->read : pipe->write);
  const int end = (process.reads ? pipe->write : pipe->read).get();
  Fd ours(::fcntl(end, F_DUPFD, kFirstDescriptor));
  if (!ours) ours.reset(::fcntl(end, F_DUPFD, Descriptors::kFirstPrivate));  // under `ulimit -n`
  if (!ours) throw system_error("cannot make a pipe", kMisuse);
  pipe.reset();

  shell.jobs.poll();
  Job job;
  if (fork_into(shell, job, Role::Substitution)) {
    ours.reset();
    shell.frame.upcoming = nullptr;
    move_descriptor(std::move(theirs), process.reads ? STDIN_FILENO : STDOUT_FILENO);
    if (process.body) execute_and_exit(shell, *process.body);
    exit_shell(shell, 0);
  }
  remember(shell, std::move(job));
  return "/dev/fd/" + std::to_string(shell.process_pipes.emplace_back(std::move(ours)).get());
}

}  // namespace lb::shell
