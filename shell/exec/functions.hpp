#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

Outcome define_function(Shell& shell, const parser::FunctionDefinition& definition);

// Throws if it is read-only.
void remove_function(Shell& shell, Symbol& symbol);

// As `declare -f` shows it.
std::string print_function(const Symbol& symbol);

// The fields, from the second on, become the positional parameters.
Outcome call_function(Shell& shell, const Symbol& name, Fields& fields, Then then);

// The depth of one more call of a function, dot script or eval. Throws past the limit.
int deeper(const Shell& shell);

}  // namespace lb::shell
