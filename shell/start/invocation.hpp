#pragma once

#include <optional>
#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

// What the command line asks for, beyond options and parameters.
struct Invocation {
  enum class Action { Run, Plan, Help, Version };

  Action action = Action::Run;
  bool reads_profiles = true;
  std::optional<std::string> rc_file;  // in place of the usual one; empty for none
  std::string commands;                // the text after -c, or the script's path, as Options tell
};

// Also sets the shell's options, $0 and the positional parameters. Throws Error.
Invocation read_command_line(Shell& shell, Args args);

extern const char* const kHelp;

}  // namespace lb::shell
