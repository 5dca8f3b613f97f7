#pragma once

#include "shell/state/shell.hpp"

namespace lb::shell {

// Sorted by name.
std::span<const Builtin> all_builtins();

Outcome builtin_alias(Shell& shell, Args args);
Outcome builtin_bg(Shell& shell, Args args);
Outcome builtin_bind(Shell& shell, Args args);
Outcome builtin_bracket(Shell& shell, Args args);
Outcome builtin_break(Shell& shell, Args args);
Outcome builtin_builtin(Shell& shell, Args args);
Outcome builtin_caller(Shell& shell, Args args);
Outcome builtin_cd(Shell& shell, Args args);
Outcome builtin_command(Shell& shell, Args args);
Outcome builtin_compgen(Shell& shell, Args args);
Outcome builtin_complete(Shell& shell, Args args);
Outcome builtin_continue(Shell& shell, Args args);
Outcome builtin_declare(Shell& shell, Args args);
Outcome builtin_dirs(Shell& shell, Args args);
Outcome builtin_disown(Shell& shell, Args args);
Outcome builtin_dot(Shell& shell, Args args);
Outcome builtin_echo(Shell& shell, Args args);
Outcome builtin_eval(Shell& shell, Args args);
Outcome builtin_exec(Shell& shell, Args args);
Outcome builtin_exit(Shell& shell, Args args);
Outcome builtin_export(Shell& shell, Args args);
Outcome builtin_fc(Shell& shell, Args args);
Outcome builtin_fg(Shell& shell, Args args);
Outcome builtin_getopts(Shell& shell, Args args);
Outcome builtin_hash(Shell& shell, Args args);
Outcome builtin_history(Shell& shell, Args args);
Outcome builtin_jobs(Shell& shell, Args args);
Outcome builtin_kill(Shell& shell, Args args);
Outcome builtin_let(Shell& shell, Args args);
Outcome builtin_local(Shell& shell, Args args);
Outcome builtin_logout(Shell& shell, Args args);
Outcome builtin_mapfile(Shell& shell, Args args);
Outcome builtin_popd(Shell& shell, Args args);
Outcome builtin_printf(Shell& shell, Args args);
Outcome builtin_pushd(Shell& shell, Args args);
Outcome builtin_pwd(Shell& shell, Args args);
Outcome builtin_read(Shell& shell, Args args);
Outcome builtin_readonly(Shell& shell, Args args);
Outcome builtin_return(Shell& shell, Args args);
Outcome builtin_set(Shell& shell, Args args);
Outcome builtin_shift(Shell& shell, Args args);
Outcome builtin_shopt(Shell& shell, Args args);
Outcome builtin_test(Shell& shell, Args args);
Outcome builtin_times(Shell& shell, Args args);
Outcome builtin_trap(Shell& shell, Args args);
Outcome builtin_type(Shell& shell, Args args);
Outcome builtin_ulimit(Shell& shell, Args args);
Outcome builtin_umask(Shell& shell, Args args);
Outcome builtin_unalias(Shell& shell, Args args);
Outcome builtin_unset(Shell& shell, Args args);
Outcome builtin_wait(Shell& shell, Args args);

}  // namespace lb::shell
