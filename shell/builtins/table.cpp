#include <algorithm>

#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

Outcome succeed(Shell& /*shell*/, Args /*args*/) { return 0; }
Outcome fail(Shell& /*shell*/, Args /*args*/) { return kFailure; }

using enum Builtin::Traits;

constexpr Builtin kBuiltins[] = {
    {".", builtin_dot, kSpecial},
    {":", succeed, kSpecial | kUndoable},
    {"[", builtin_bracket, kUndoable},
    {"alias", builtin_alias, kRegular},
    {"bg", builtin_bg, kRegular},
    {"bind", builtin_bind, kRegular},
    {"break", builtin_break, kSpecial | kUndoable},
    {"builtin", builtin_builtin, kRegular},
    {"cd", builtin_cd, kRegular},
    {"command", builtin_command, kRegular},
    {"compgen", builtin_compgen, kRegular},
    {"complete", builtin_complete, kRegular},
    {"continue", builtin_continue, kSpecial | kUndoable},
    {"declare", builtin_declare, kRegular},
    {"dirs", builtin_dirs, kRegular},
    {"disown", builtin_disown, kRegular},
    {"echo", builtin_echo, kUndoable},
    {"eval", builtin_eval, kSpecial},
    {"exec", builtin_exec, kSpecial | kExportsAssignments},
    {"exit", builtin_exit, kSpecial | kUndoable},
    {"export", builtin_export, kSpecial},
    {"false", fail, kUndoable},
    {"fc", builtin_fc, kRegular},
    {"fg", builtin_fg, kRegular},
    {"getopts", builtin_getopts, kRegular},
    {"hash", builtin_hash, kRegular},
    {"history", builtin_history, kRegular},
    {"jobs", builtin_jobs, kRegular},
    {"kill", builtin_kill, kRegular},
    {"let", builtin_let, kUndoable},
    {"local", builtin_local, kUndoableInFunction},
    {"mapfile", builtin_mapfile, kRegular},
    {"popd", builtin_popd, kRegular},
    {"printf", builtin_printf, kUndoable},
    {"pushd", builtin_pushd, kRegular},
    {"pwd", builtin_pwd, kUndoable},
    {"read", builtin_read, kRegular},
    {"readarray", builtin_mapfile, kRegular},
    {"readonly", builtin_readonly, kSpecial},
    {"return", builtin_return, kSpecial | kUndoable},
    {"set", builtin_set, kSpecial},
    {"shift", builtin_shift, kSpecial | kUndoableInFunction},
    {"shopt", builtin_shopt, kRegular},
    {"source", builtin_dot, kRegular},
    {"test", builtin_test, kUndoable},
    {"times", builtin_times, kSpecial},
    {"trap", builtin_trap, kSpecial},
    {"true", succeed, kUndoable},
    {"type", builtin_type, kRegular},
    {"typeset", builtin_declare, kRegular},
    {"ulimit", builtin_ulimit, kRegular},
    {"umask", builtin_umask, kRegular},
    {"unalias", builtin_unalias, kRegular},
    {"unset", builtin_unset, kSpecial},
    {"wait", builtin_wait, kRegular},
};
static_assert(std::ranges::is_sorted(kBuiltins, {}, &Builtin::name));

}  // namespace

std::span<const Builtin> all_builtins() { return kBuiltins; }

}  // namespace lb::shell
