// The compound commands and lists that run within the shell's own process.
#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

Outcome run_list(Shell& shell, const parser::List& list, Then then);
Outcome run_and_or(Shell& shell, const parser::AndOr& chain, Then then);
Outcome run_negation(Shell& shell, const parser::Negation& negation);
Outcome run_if(Shell& shell, const parser::If& clause, Then then);
Outcome run_loop(Shell& shell, const parser::Loop& loop);
Outcome run_for(Shell& shell, const parser::For& loop);
Outcome run_arithmetic_for(Shell& shell, const parser::ArithmeticFor& loop);
Outcome run_case(Shell& shell, const parser::Case& clause, Then then);

}  // namespace lb::shell
