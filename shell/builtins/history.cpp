#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/line/history_file.hpp"

namespace lb::shell {

Outcome builtin_history(Shell& shell, Args args) {
  History& history = shell.history;
  OptionReader options(args, "acd:nrsw");
  const char action = options.next();
  const std::string_view value = options.value();
  while (options.next()) {
  }
  const Args operands = options.operands();
  if (action == 'c') history.clear();
  if (action == 'd') {
    const int number = require_count(value);
    if (number < history.first() || number > history.last())
      throw Error{std::string(value) + ": no such command"};
    forget_in_history_file(shell, history.at(number));
    history.erase(number);
  }
  if (action == 's') history.add(join_words(operands));
  // Each command is written at once, so -a and -w have nothing left to do.
  if (action == 'r' || action == 'n') load_history_file(shell);
  if (action != 0) return {};

  require_at_most(operands, 1);
  const int count =
      operands.empty() ? history.last() : std::min(require_count(operands[0]), history.last());
  for (int number = std::max(history.first(), history.last() - count + 1); number <= history.last();
       ++number) {
    const std::string label = std::to_string(number);
    shell.out << std::string(5 - std::min<size_t>(label.size(), 5), ' ') << label << "  "
              << history.at(number) << '\n';
    shell.out.flush_if_large();
  }
  return {};
}

}  // namespace lb::shell
