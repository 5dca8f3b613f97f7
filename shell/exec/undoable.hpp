#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

// Whether the substitution can run without a fork. That is decided before it starts, from its text
// and the functions that it calls: it may do nothing but print and change variables.
bool can_run_in_place(Shell& shell, const parser::Substitution& substitution);

}  // namespace lb::shell
