#pragma once

#include <span>

#include "parser/command.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

void assign(Shell& shell, const parser::Assignment& assignment);

// Exports them to one command: the innermost Variables::Scope or Temporary takes them back.
void assign_for_command(Shell& shell, std::span<const parser::Assignment> assignments);

std::string trace_prefix(Shell& shell);
// To `fd`, unless BASH_XTRACEFD names another.
void write_trace(Shell& shell, std::string_view line, int fd);
// For `set -x`, once the assignments have been made.
void trace_command(Shell& shell, std::span<const parser::Assignment> assignments, Args args,
                   int fd);

}  // namespace lb::shell
