#include "shell/builtins/set.hpp"
#include "parser/quote.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/children.hpp"
#include "shell/expand/array_values.hpp"

namespace lb::shell {
namespace {

constexpr size_t kNameColumn = 16;

void list_variables(Shell& shell) {
  const auto is_set = [](const Symbol& symbol) {
    return symbol.variable.value.is_set() || symbol.variable.array();
  };
  for (const Symbol* symbol : shell.symbols.sorted(is_set)) {
    const auto quote = shell.options.posix ? parser::single_quoted : parser::quoted_on_one_line;
    shell.out << symbol->text << '='
              << (symbol->variable.array() ? print_array(symbol->variable)
                                           : quote(symbol->variable.value.text()))
              << '\n';
  }
}

void list_options(Shell& shell, bool as_commands) {
  for (const Option& option : all_options()) {
    const bool on = shell.options.*option.flag;
    if (as_commands) {
      shell.out << (on ? "set -o " : "set +o ") << option.name << '\n';
    } else {
      shell.out << option.name << std::string(kNameColumn - option.name.size(), ' ')
                << (on ? "on\n" : "off\n");
    }
  }
  shell.out.flush();
}

}  // namespace

SetOperands read_set_options(Shell& shell, Args args,
                             const std::function<bool(char, bool)>& other) {
  const auto take = [&] { return std::string_view(std::exchange(args, args.subspan(1)).front()); };
  while (!args.empty() && (args[0].starts_with('-') || args[0].starts_with('+'))) {
    const std::string_view group = take();
    if (group == "--") return {args, true};
    if (group == "-") {
      if (!other) shell.options.xtrace = shell.options.verbose = false;
      break;
    }
    if (group.starts_with("--")) throw Error{std::string(group) + ": unknown option", kMisuse};
    const bool on = group.front() == '-';
    for (const char letter : group.substr(1)) {
      if (other && other(letter, on)) continue;
      if (letter != 'o') {
        set_option(shell.options, letter, on);
      } else if (args.empty()) {
        list_options(shell, !on);
      } else {
        set_option(shell.options, take(), on);
      }
    }
  }
  return {args, false};
}

Outcome builtin_set(Shell& shell, Args args) {
  if (args.size() == 1) list_variables(shell);
  const bool monitored = shell.options.monitor;
  const auto [operands, after_double_dash] = read_set_options(shell, args.subspan(1), nullptr);
  if (after_double_dash || !operands.empty()) shell.positional.assign(operands);
  if (shell.options.monitor != monitored) apply_job_control(shell);
  return {};
}

}  // namespace lb::shell
