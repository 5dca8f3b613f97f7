// export, readonly and local.
#include "parser/quote.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

struct Declaration {
  Symbol& symbol;
  std::optional<std::string_view> value;
};

Declaration parse_declaration(Shell& shell, std::string_view operand) {
  const size_t equals = operand.find('=');
  Symbol& symbol = require_variable(shell, operand.substr(0, equals));
  if (equals == std::string_view::npos) return {symbol};
  return {symbol, operand.substr(equals + 1)};
}

Outcome declare(Shell& shell, Args args, bool (*is_marked)(const Symbol&),
                void (*mark)(Shell&, Symbol&)) {
  OptionReader options(args, "p");
  while (options.next()) {
  }
  for (const std::string& operand : options.operands()) {
    const auto [symbol, value] = parse_declaration(shell, operand);
    if (value) shell.variables.change(symbol).set(*value);
    mark(shell, symbol);
  }
  if (!options.operands().empty()) return {};
  for (const Symbol* symbol : shell.symbols.sorted(is_marked)) {
    const Value& value = symbol->variable.value;
    shell.out << args[0] << ' ' << symbol->text;
    if (value.is_set()) shell.out << '=' << parser::single_quoted(value.text());
    shell.out << '\n';
  }
  return {};
}

}  // namespace

Outcome builtin_export(Shell& shell, Args args) {
  return declare(
      shell, args, [](const Symbol& symbol) { return symbol.variable.exported; },
      [](Shell& owner, Symbol& symbol) { owner.variables.export_variable(symbol); });
}

Outcome builtin_readonly(Shell& shell, Args args) {
  return declare(
      shell, args, [](const Symbol& symbol) { return symbol.variable.readonly; },
      [](Shell& /*owner*/, Symbol& symbol) { symbol.variable.readonly = true; });
}

Outcome builtin_local(Shell& shell, Args args) {
  if (shell.frame.locals_mark == SIZE_MAX) throw Error{"not in a function"};
  for (const std::string& operand : operands_of(args)) {
    const auto [symbol, value] = parse_declaration(shell, operand);
    const bool is_new = !shell.variables.is_hidden_since(symbol, shell.frame.locals_mark);
    if (is_new) shell.variables.hide(symbol);
    if (value) {
      shell.variables.change(symbol).set(*value);
    } else if (is_new && !shell.options.posix) {
      shell.variables.change(symbol) = {};
    }
  }
  return {};
}

}  // namespace lb::shell
