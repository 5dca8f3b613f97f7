// [[ … ]] and (( … )).
#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

Outcome run_conditional(Shell& shell, const parser::Conditional& conditional);
Outcome run_arithmetic(Shell& shell, const parser::ArithmeticCommand& command);

}  // namespace lb::shell
