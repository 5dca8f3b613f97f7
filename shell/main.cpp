#include <new>

#include "shell/balance/pool_balancer.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/children.hpp"
#include "shell/exec/placement.hpp"
#include "shell/exec/script.hpp"
#include "shell/exec/sources.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/line/interactive.hpp"
#include "shell/os/program.hpp"
#include "shell/start/bash_scripts.hpp"
#include "shell/start/invocation.hpp"
#include "shell/start/startup.hpp"

namespace lb::shell {
namespace {

std::unique_ptr<parser::Source> open_source(Shell& shell, const std::string& commands) {
  if (shell.options.from_string) return std::make_unique<parser::StringSource>(commands);
  if (shell.options.from_stdin) return std::make_unique<StandardInputSource>(shell);
  try {
    auto script = std::make_unique<FileSource>(shell, commands);
    follow_first_line(shell, script->first_line());
    return script;
  } catch (const Error& error) {
    shell.own_name = "lbsh";
    throw Error{error.message, Program::status_for(errno)};
  }
}

int print(Shell& shell, std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) throw system_error("cannot write");
  return shell.status;
}

int print_plan(Shell& shell, parser::Source& source) {
  constexpr size_t kMostSteps = 1000;
  parser::Parser parser(shell.parsing, source);
  std::vector<Step> steps;
  try {
    while (const auto command = parser.next_command()) {
      if (!foresee(shell, *command, steps, kMostSteps)) break;
    }
  } catch (const parser::SyntaxError& error) {
    return report_syntax_error(shell, error).status;
  }
  return print(shell, shell.balancer->describe(steps));
}

int run(Shell& shell, Args args) {
  const Invocation invocation = read_command_line(shell, args);
  if (invocation.action == Invocation::Action::Help) return print(shell, kHelp);
  if (invocation.action == Invocation::Action::Version)
    return print(shell, "lbsh " LBSH_VERSION "\n");

  set_initial_variables(shell, environ);
  const std::unique_ptr<parser::Source> source = open_source(shell, invocation.commands);
  if (invocation.action == Invocation::Action::Plan) return print_plan(shell, *source);

  if (shell.options.interactive) become_interactive(shell);
  if (shell.options.monitor) apply_job_control(shell);
  run_startup_files(shell, invocation);
  if (shell.options.interactive) {
    return shell.options.from_stdin ? run_prompt(shell) : run_interactively(shell, *source);
  }
  EchoingSource echoing(shell, *source);
  return run_source(shell, echoing, 1, Then::Exit).status;
}

[[noreturn]] void out_of_memory() {
  write_all(STDERR_FILENO, "lbsh: out of memory\n");
  ::_exit(kMisuse);
}

}  // namespace
}  // namespace lb::shell

int main(int argc, char** argv) {
  using namespace lb::shell;
  std::set_new_handler(out_of_memory);
  std::vector<std::string> args(argv, argv + argc);
  if (args.empty()) args.emplace_back("lbsh");

  Shell shell(all_builtins());
  const std::unique_ptr<Balancer> balancer = make_pool_balancer(
      [&](std::string_view name) -> std::string_view { return shell.value_of(name).text(); });
  shell.balancer = balancer.get();
  try {
    exit_shell(shell, run(shell, args));
  } catch (const Error& error) {
    exit_shell(shell, shell.abort(error).status);
  }
}
