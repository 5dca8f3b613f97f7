#include <algorithm>

#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

Outcome succeed(Shell& /*shell*/, Args /*args*/) { return 0; }
Outcome fail(Shell& /*shell*/, Args /*args*/) { return kFailure; }

using enum Builtin::Traits;

constexpr Builtin kBuiltins[] = {
    {".", builtin_dot, kSpecial},
    {":", succeed, kSpecial | kUndoable | kRoutable},
    {"[", builtin_bracket, kUndoable},
    {"alias", builtin_alias, kRegular},
    {"bg", builtin_bg, kRegular},
    {"bind", builtin_bind, kRegular},
    {"break", builtin_break, kSpecial | kUndoable},
    {"builtin", builtin_builtin, kRegular},
    {"caller", builtin_caller, kUndoable},
    {"cd", builtin_cd, kRoutable},
    {"command", builtin_command, kRegular},
    {"compgen", builtin_compgen, kRegular},
    {"complete", builtin_complete, kRegular},
    {"continue", builtin_continue, kSpecial | kUndoable},
    {"declare", builtin_declare, kRegular},
    {"dirs", builtin_dirs, kRoutable},
    {"disown", builtin_disown, kRegular},
    {"echo", builtin_echo, kUndoable | kRoutable},
    {"eval", builtin_eval, kSpecial},
    {"exec", builtin_exec, kSpecial | kExportsAssignments},
    {"exit", builtin_exit, kSpecial | kUndoable},
    {"export", builtin_export, kSpecial},
    {"false", fail, kUndoable | kRoutable},
    {"fc", builtin_fc, kRegular},
    {"fg", builtin_fg, kRegular},
    {"getopts", builtin_getopts, kRegular},
    {"hash", builtin_hash, kRoutable},
    {"history", builtin_history, kRegular},
    {"jobs", builtin_jobs, kRegular},
    {"kill", builtin_kill, kRoutable},
    {"let", builtin_let, kUndoable},
    {"local", builtin_local, kUndoableInFunction},
    {"logout", builtin_logout, kRegular},
    {"mapfile", builtin_mapfile, kRegular},
    {"popd", builtin_popd, kRoutable},
    {"printf", builtin_printf, kUndoable | kRoutable},
    {"pushd", builtin_pushd, kRoutable},
    {"pwd", builtin_pwd, kUndoable | kRoutable},
    {"read", builtin_read, kRegular},
    {"readarray", builtin_mapfile, kRegular},
    {"readonly", builtin_readonly, kSpecial},
    {"return", builtin_return, kSpecial | kUndoable},
    {"set", builtin_set, kSpecial},
    {"shift", builtin_shift, kSpecial | kUndoableInFunction | kRoutable},
    {"shopt", builtin_shopt, kRegular},
    {"source", builtin_dot, kRegular},
    {"test", builtin_test, kUndoable},
    {"times", builtin_times, kSpecial},
    {"trap", builtin_trap, kSpecial},
    {"true", succeed, kUndoable | kRoutable},
    {"type", builtin_type, kUndoable | kRoutable},
    {"typeset", builtin_declare, kRegular},
    {"ulimit", builtin_ulimit, kRegular},
    {"umask", builtin_umask, kRoutable},
    {"unalias", builtin_unalias, kRoutable},
    {"unset", builtin_unset, kSpecial | kRoutable},
    {"wait", builtin_wait, kRegular},
};
static_assert(std::ranges::is_sorted(kBuiltins, {}, &Builtin::name));

}  // namespace

std::span<const Builtin> all_builtins() { return kBuiltins; }

}  // namespace lb::shell
