#include "shell/exec/external.hpp"

#include "parser/quote.hpp"
#include "shell/exec/children.hpp"
#include "shell/exec/placement.hpp"
#include "shell/exec/redirections.hpp"
#include "shell/exec/simple_command.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

std::string command_line(Args args) {
  std::string text;
  for (const std::string& arg : args)
    text += (text.empty() ? "" : " ") + parser::quoted_if_needed(arg);
  return text;
}

// Returns only if the command is to be executed here after all.
void stand_in(Shell& shell, Dispatch& dispatch, std::span<const parser::Redirection> redirections) {
  shell.descriptors.forget(0);
  dispatch.enter(0, {});
  dispatch.start(0, {.opened = opened_by(redirections)});
}

}  // namespace

void report_failed_exec(Shell& shell, const std::string& path, const std::string& name, int error) {
  std::string cause = std::strerror(error);
  if (error == ENOENT)
    cause = is_regular_file(path) ? "its interpreter was not found" : "not found";
  if (error == EACCES && is_directory(path)) cause = std::strerror(EISDIR);
  shell.report(name + ": " + cause);
}

int replace_process(Shell& shell, const std::string& path, Args args, char* const* environment) {
  const int error = Program(path, args, environment, shell.options.posix).execute();
  report_failed_exec(shell, path, args[0], error);
  return Program::status_for(error);
}

Outcome exec_external(Shell& shell, const std::string& path, Args args, bool keeps_environment) {
  shell.input.share();
  const std::unique_ptr<Dispatch> dispatch =
      keeps_environment ? place_command(shell, path, args, false) : nullptr;
  const Traps before = shell.traps;
  shell.traps.enter_subshell();  // which leaves the dispositions that a program is to inherit
  if (dispatch) stand_in(shell, *dispatch, {});
  char* const nothing = nullptr;
  const int status = replace_process(shell, path, args,
                                     keeps_environment ? shell.variables.environment() : &nothing);
  shell.traps.reinstate(before);
  return {status, shell.is_prompting() ? Jump::Abort : Jump::Exit};
}

Outcome run_external(Shell& shell, const std::string& path, Args args,
                     std::span<const parser::Redirection> redirections, Then then) {
  shell.input.share();
  const std::unique_ptr<Dispatch> dispatch =
      place_command(shell, path, args, !redirections.empty());
  if (path.empty() && !dispatch && shell.controls_jobs && args.size() == 1 &&
      args[0].starts_with('%')) {
    const std::string resumption[] = {"fg", args[0]};
    return run_builtin(shell, *shell.symbols.intern("fg").builtin, resumption, false);
  }
  if (path.empty() && !dispatch) {
    report_failed_exec(shell, path, args[0], ENOENT);
    return kNotFound;
  }
  char* const* environment = shell.variables.environment();
  const bool takes_over = may_take_over(shell, then);
  Job job;
  if (!takes_over && !dispatch && can_spawn(shell, Role::Foreground)) {
    spawn_into(shell, job, path, args, environment);
  } else if (takes_over || fork_into(shell, job, Role::Foreground)) {
    if (dispatch) stand_in(shell, *dispatch, redirections);
    ::_exit(replace_process(shell, path, args, environment));
  }
  if (dispatch) dispatch->commit();
  if (job.group != 0) job.text = command_line(args);
  return wait_in_foreground(shell, job);
}

}  // namespace lb::shell
