#include "shell/start/startup.hpp"

#include "shell/exec/exported_functions.hpp"
#include "shell/exec/script.hpp"
#include "shell/exec/trap_actions.hpp"
#include "shell/expand/expand.hpp"
#include "shell/line/prompt_text.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {
namespace {

void set_default(Shell& shell, std::string_view name, std::string_view text) {
  if (!shell.value_of(name).is_set()) shell.assign(name, text);
}

void run_if_present(Shell& shell, const std::string& path) {
  if (!may_access(path, F_OK)) return;
  try {
    const Outcome outcome = run_file(shell, path);
    if (outcome.jump == Jump::Exit) exit_shell(shell, outcome.status);
  } catch (const Error& error) {
    shell.report(error.message);
  }
}

}  // namespace

void set_initial_variables(Shell& shell, char* const* environment) {
  const Override exports_nothing(shell.options.allexport, false);
  shell.variables.import_environment(environment);
  if (!shell.options.posix) import_functions(shell);
  shell.lineno.variable = {};
  if (!shell.options.posix) shell.symbols.intern("_").variable = {.kind = Variable::Kind::Computed};
  shell.assign("IFS", " \t\n");
  shell.variables.change(shell.optind).set(1);
  shell.variables.change(shell.symbols.intern("PPID")).set(::getppid());
  set_default(shell, "PATH", kStandardPath);
  set_default(shell, "PS2", "> ");
  set_default(shell, "PS4", "+ ");
  if (shell.options.interactive || shell.options.posix)
    set_default(shell, "PS1", default_prompt(shell));
  if (shell.options.interactive && ::isatty(STDIN_FILENO) && shell.value_of("HOME").is_set()) {
    set_default(shell, "HISTFILE", shell.value_of("HOME").text() + "/.lbsh_history");
    set_default(shell, "HISTCONTROL", "ignoreboth");
  }

  if (shell.options.interactive && !shell.options.posix) {
    shell.assign(
        "SHLVL",
        std::to_string(static_cast<int16_t>(shell.value_of("SHLVL").number().value_or(0)) + 1));
    shell.variables.export_variable(shell.symbols.intern("SHLVL"));
  }

  const std::string& inherited = shell.value_of("PWD").text();
  shell.directory =
      names_working_directory(inherited) ? inherited : physical_directory().value_or("");
  if (!shell.directory.empty()) shell.assign("PWD", shell.directory);
  for (const char* name : {"PWD", "OLDPWD"})
    shell.variables.export_variable(shell.symbols.intern(name));
}

void run_startup_files(Shell& shell, const Invocation& invocation) {
  const auto run_in_home = [&](const char* name) {
    const std::string& home = shell.value_of("HOME").text();
    if (!home.empty()) run_if_present(shell, home + name);
  };
  if (shell.options.login && invocation.reads_profiles) {
    run_if_present(shell, "/etc/profile");
    // Debian's gives every shell but bash the barest of prompts.
    const std::string& prompt = shell.value_of("PS1").text();
    if (prompt == "$ " || prompt == "# ") shell.assign("PS1", default_prompt(shell));
    run_in_home("/.profile");
  }
  if (!shell.options.interactive || ::getuid() != ::geteuid() || ::getgid() != ::getegid()) return;
  if (invocation.rc_file) {
    run_if_present(shell, *invocation.rc_file);
  } else if (const std::string& file = shell.value_of("ENV").text(); !file.empty()) {
    run_if_present(shell, expand_prompt(shell, file));
  } else if (!shell.options.posix) {
    run_in_home("/.lbshrc");
  }
}

}  // namespace lb::shell
