#pragma once

#include "shell/state/shell.hpp"

namespace lb::shell {

// Runs the actions of the signals that have been caught. Returns `outcome`, unless one of them
// leaves by `exit`, `return` or an error.
Outcome run_pending_traps(Shell& shell, Outcome outcome);

// ERR, DEBUG or RETURN, if it holds here. Returns as run_pending_traps() does.
Outcome run_tracing_trap(Shell& shell, int condition, Outcome outcome);

// A signal for which `wait` or `read` should stop waiting, or 0.
int interrupting_signal(const Shell& shell);

// Where a command cannot go on after a signal. Dies of one that is to end the shell. After Ctrl-C
// at the prompt, or in a subshell that has no process to die, throws an interruption().
void heed_signals(Shell& shell);
// Appends all that is left, heeding signals. False, with errno set, if it cannot be read.
bool read_to_end(Shell& shell, int fd, std::string& text);

// Runs the EXIT trap, and ends the process.
[[noreturn]] void exit_shell(Shell& shell, int status);

}  // namespace lb::shell
