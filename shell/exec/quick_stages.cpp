#include "shell/exec/quick_stages.hpp"

#include <fcntl.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "base/words.hpp"
#include "shell/exec/in_place.hpp"
#include "shell/exec/routing.hpp"

namespace lb::shell {
namespace {

bool only_prints(const parser::Command& stage) {
  if (stage.kind != parser::Command::Kind::Simple) return false;
  const auto& command = stage.as<parser::SimpleCommand>();
  // A command in its words might wait for a later stage.
  return command.name && !symbol_of(command.name).function.body &&
         (command.name->text == "echo" || command.name->text == "printf") &&
         command.assignments.empty() && command.redirections.empty() &&
         std::ranges::none_of(command.words, &parser::Word::runs_command);
}

bool fits(const Fd& pipe, size_t size) {
  return size <= PIPE_BUF || std::cmp_less_equal(size, ::fcntl(pipe.get(), F_GETPIPE_SZ));
}

}  // namespace

bool spawn_stage(Shell& shell, Job& job, const parser::Command& stage,
                 const ExpandedCommand& expanded, const Fd& input, const Fd& output) {
  std::optional<Route> route =
      route_after({.output = output ? output.get() : STDOUT_FILENO}, stage.redirections);
  if (!route) return false;

  Fd null;
  for (int* fd : {&route->output, &route->errors}) {
    if (*fd != Route::kNowhere) continue;
    if (!null) null.reset(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    if ((*fd = null.get()) <= STDERR_FILENO) return false;
  }
  spawn_into(shell, job, expanded.program, expanded.argv, c_strings(expanded.environment).data(),
             {input ? input.get() : STDIN_FILENO, route->output, route->errors});
  return true;
}

bool print_stage(Shell& shell, Job& job, const parser::Command& stage, Role role, Pipe& output) {
  if (!output.read || !only_prints(stage)) return false;
  const auto text = shell.string_pool.lease();
  const std::optional<int> status = run_in_place(shell, stage, {}, &*text);
  if (!status) return false;

  if (fits(output.write, text->size())) {
    write_all(output.write.get(), *text);
    job.processes.push_back(Job::Process::ended_with(*status));
  } else if (fork_into(shell, job, role)) {
    move_descriptor(std::move(output.write), STDOUT_FILENO);
    ::close_range(STDERR_FILENO + 1, ~0U, 0);  // among them the pipe's other end
    ::_exit(write_all(STDOUT_FILENO, *text) ? *status : kFailure);
  }
  return true;
}

}  // namespace lb::shell
