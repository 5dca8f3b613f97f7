#include <strings.h>

#include "parser/quote.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

int require_condition(const std::string& text) {
  if (::strcasecmp(text.c_str(), "EXIT") == 0) return kExitCondition;
  if (::strcasecmp(text.c_str(), "ERR") == 0) return kErrorCondition;
  if (text == "DEBUG" || text == "RETURN") throw Error{"bash's " + text + " trap is not supported"};
  const auto signal = parse_signal(text);
  if (!signal) throw Error{text + ": no such signal"};
  return *signal;
}

void list_trap(Shell& shell, int condition, bool even_if_default) {
  const std::string* action = shell.traps.listed_action(condition);
  const std::string name = condition == kExitCondition    ? "EXIT"
                           : condition == kErrorCondition ? "ERR"
                                                          : signal_name(condition);
  if (name.empty() || (!action && !even_if_default)) return;
  shell.out << "trap -- " << (action ? parser::single_quoted(*action) : "-") << ' ' << name << '\n';
}

}  // namespace

Outcome builtin_trap(Shell& shell, Args args) {
  bool lists_defaults = false;
  OptionReader options(args, "p");
  while (options.next()) lists_defaults = true;
  Args operands = options.operands();
  if (operands.empty()) {
    for (int condition = 0; condition <= kErrorCondition; ++condition) {
      if (condition != SIGKILL && condition != SIGSTOP)
        list_trap(shell, condition, lists_defaults && condition != kErrorCondition);
    }
    return {};
  }
  if (lists_defaults) {
    return for_each_operand(shell, args, operands, [&](const std::string& operand) {
      list_trap(shell, require_condition(operand), true);
    });
  }

  std::optional<std::string> action;
  if (operands.size() > 1 && !parser::is_all_digits(operands[0])) {
    if (operands[0] != "-") action = operands[0];
    operands = operands.subspan(1);
  }
  return for_each_operand(shell, args, operands, [&](const std::string& operand) {
    const int condition = require_condition(operand);
    shell.traps.set(condition, action, shell.options.interactive);
    shell.frame.traps_errors |= condition == kErrorCondition;
  });
}

}  // namespace lb::shell
