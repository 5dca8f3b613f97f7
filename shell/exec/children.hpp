// Starting the processes of a job, and waiting for them.
#pragma once

#include "shell/exec/execute.hpp"
#include "shell/os/program.hpp"

namespace lb::shell {

enum class Role { Foreground, Background, Substitution };

// Adds a forked copy of the shell to the job. Returns true in the copy, which is then a subshell.
bool fork_into(Shell& shell, Job& job, Role role);

// Whether a child needs nothing done to it that spawn_into() cannot do.
bool can_spawn(const Shell& shell, Role role);
// Adds a process that runs the program; if that cannot be executed, says why.
void spawn_into(Shell& shell, Job& job, const std::string& path, Args args,
                char* const* environment, Program::Child child = {});

// Whether the last command may take over this process, and so save a fork.
bool may_take_over(const Shell& shell, Then then);
void become_subshell(Shell& shell);

// Ctrl-C reaches a child too, which may need time to clean up. The shell must not end before it.
inline SignalBlock hold_interrupt() { return SignalBlock(only(SIGINT)); }

// Waits for a job in the foreground, and returns its status. A job that stops joins the table, and
// at the prompt ends the loops around it. `statuses` gets that of each process.
Outcome wait_in_foreground(Shell& shell, Job& job, std::vector<int>* statuses = nullptr);

// Call after `set -m` or `set +m`.
void apply_job_control(Shell& shell);

}  // namespace lb::shell
