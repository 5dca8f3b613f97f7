#pragma once

#include <functional>

#include "shell/state/shell.hpp"

namespace lb::shell {

struct SetOperands {
  Args operands;
  bool after_double_dash;
};

// Applies the options that `set` and the shell's own command line share. `other` is offered each
// letter first, and returns whether it took it. Throws Error.
SetOperands read_set_options(Shell& shell, Args args, const std::function<bool(char, bool)>& other);

}  // namespace lb::shell
