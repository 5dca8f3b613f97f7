#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/line/editor.hpp"

namespace lb::shell {

Outcome builtin_bind(Shell& shell, Args args) {
  return for_each_operand(shell, args, operands_of(args), [&](const std::string& line) {
    if (!bind_key(line)) throw Error{in_quotes(line) + " is not a line of an inputrc"};
  });
}

}  // namespace lb::shell
