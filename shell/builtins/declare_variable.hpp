#pragma once

#include <string>

#include "shell/state/shell.hpp"

namespace lb::shell {

// The option letters that were given with - and with +.
struct Declaration {
  bool adds(char letter) const { return added.find(letter) != std::string::npos; }
  bool removes(char letter) const { return removed.find(letter) != std::string::npos; }

  std::string added;
  std::string removed;
  Args operands;
  bool makes_local = false;
};

// For one operand of declare, local, export or readonly. Throws Error.
void declare_variable(Shell& shell, const Declaration& request, const std::string& arg);

}  // namespace lb::shell
