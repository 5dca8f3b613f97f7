#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/line/history_file.hpp"
#include "shell/os/paths.hpp"

namespace lb::shell {

namespace {

// A negative number counts from the end.
void delete_entry(Shell& shell, std::string_view operand) {
  History& history = shell.history;
  const bool from_end = operand.starts_with('-');
  const int count = require_count(operand.substr(from_end ? 1 : 0));
  const int number = from_end ? history.last() + 1 - count : count;
  if (number < history.first() || number > history.last())
    throw Error{std::string(operand) + ": no such command"};
  forget_in_history_file(shell, history.at(number));
  history.erase(number);
}

void use_file(Shell& shell, char action, Args operands) {
  require_at_most(operands, 1);
  const std::string own = shell.value_of("HISTFILE").text();
  const bool reads = action == 'r' || action == 'n';
  if (!operands.empty() && !is_same_file(operands[0], own)) {
    if (!(reads ? read_history_from(shell, operands[0])
                : write_history_to(shell, operands[0], action == 'a')))
      throw system_error(operands[0]);
  } else if (reads) {
    load_history_file(shell);
  } else if (action == 'w' && std::exchange(shell.history.was_cleared, false)) {
    // Otherwise the file has all of this shell's commands already, and those of others too.
    if (!replace_history_file(shell)) throw system_error(own);
  }
}

}  // namespace

Outcome builtin_history(Shell& shell, Args args) {
  History& history = shell.history;
  std::string actions;
  OptionReader options(args, "acd:nrsw");
  while (const char letter = options.next()) {
    if (letter == 'c') history.clear();
    if (letter == 'd') delete_entry(shell, options.value());
    actions += letter;
  }
  const Args operands = options.operands();
  for (const char action : actions) {
    if (action == 's' && !remember_command(shell, join_words(operands)))
      throw system_error(shell.value_of("HISTFILE").text());
    if (std::strchr("anrw", action)) use_file(shell, action, operands);
  }
  if (!actions.empty()) return {};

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
