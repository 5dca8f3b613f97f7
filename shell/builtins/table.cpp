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
    {"break", builtin_break, kSpecial | kUndoable},
    {"cd", builtin_cd, kRegular},
    {"command", builtin_command, kRegular},
    {"continue", builtin_continue, kSpecial | kUndoable},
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
    {"jobs", builtin_jobs, kRegular},
    {"kill", builtin_kill, kRegular},
    {"local", builtin_local, kUndoableInFunction},
    {"printf", builtin_printf, kUndoable},
    {"pwd", builtin_pwd, kUndoable},
    {"read", builtin_read, kRegular},
    {"readonly", builtin_readonly, kSpecial},
    {"return", builtin_return, kSpecial | kUndoable},
    {"set", builtin_set, kSpecial},
    {"shift", builtin_shift, kSpecial | kUndoableInFunction},
    {"source", builtin_dot, kRegular},
    {"test", builtin_test, kUndoable},
    {"times", builtin_times, kSpecial},
    {"trap", builtin_trap, kSpecial},
    {"true", succeed, kUndoable},
    {"type", builtin_type, kRegular},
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
