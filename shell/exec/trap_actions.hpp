#pragma once

#include "shell/state/shell.hpp"

namespace lb::shell {

// Runs the actions of the signals that have been caught. Returns `outcome`, unless one of them
// leaves by `exit`, `return` or an error.
Outcome run_pending_traps(Shell& shell, Outcome outcome);

// After a command has failed. Returns as run_pending_traps() does.
Outcome run_error_trap(Shell& shell, Outcome outcome);

// A signal for which `wait` or `read` should stop waiting, or 0.
int interrupting_signal(const Shell& shell);

// Runs the EXIT trap, and ends the process.
[[noreturn]] void exit_shell(Shell& shell, int status);

}  // namespace lb::shell
