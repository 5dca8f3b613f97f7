#include <strings.h>

#include <algorithm>

#include "parser/quote.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

constexpr std::pair<int, const char*> kOtherConditions[] = {{kExitCondition, "EXIT"},
                                                            {kErrorCondition, "ERR"},
                                                            {kDebugCondition, "DEBUG"},
                                                            {kReturnCondition, "RETURN"}};

int require_condition(const std::string& text) {
  for (const auto& [condition, name] : kOtherConditions) {
    if (::strcasecmp(text.c_str(), name) == 0) return condition;
  }
  const auto signal = parse_signal(text);
  if (!signal) throw Error{text + ": no such signal"};
  return *signal;
}

void list_trap(Shell& shell, int condition, bool even_if_default) {
  const std::string* action = shell.traps.listed_action(condition);
  const auto* other =
      std::ranges::find(kOtherConditions, condition, &std::pair<int, const char*>::first);
  const std::string name = is_signal(condition) ? signal_name(condition) : other->second;
  const char* prefix = is_signal(condition) && shell.options.as_bash ? " SIG" : " ";
  if (name.empty() || (!action && !even_if_default)) return;
  shell.out << "trap -- " << (action ? parser::single_quoted(*action) : "-") << prefix << name
            << '\n';
}

}  // namespace

Outcome builtin_trap(Shell& shell, Args args) {
  bool lists_defaults = false;
  OptionReader options(args, "lp");
  while (const char letter = options.next()) {
    if (letter == 'l') return builtin_kill(shell, std::array<std::string, 2>{"kill", "-l"});
    lists_defaults = true;
  }
  Args operands = options.operands();
  if (operands.empty()) {
    for (int condition = 0; condition <= kReturnCondition; ++condition) {
      if (condition != SIGKILL && condition != SIGSTOP)
        list_trap(shell, condition, lists_defaults && condition < NSIG && !shell.options.as_bash);
    }
    return {};
  }
  if (lists_defaults) {
    return for_each_operand(shell, args, operands, [&](const std::string& operand) {
      list_trap(shell, require_condition(operand), !shell.options.as_bash);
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
    shell.frame.traps |= tracing_trap(condition);
    if (condition == kExitCondition && !shell.options.posix)
      shell.traps.defer_endings(shell.traps.action(condition) != nullptr);
  });
}

}  // namespace lb::shell
