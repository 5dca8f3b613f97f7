// alias and unalias.
#include "parser/quote.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

void list_alias(Shell& shell, const parser::Aliases::value_type& alias) {
  shell.out << alias.first << '=' << parser::single_quoted(alias.second) << '\n';
}

auto require_alias(Shell& shell, const std::string& name) {
  const auto alias = shell.aliases.find(name);
  if (alias == shell.aliases.end()) throw Error{name + ": not found"};
  return alias;
}

}  // namespace

Outcome builtin_alias(Shell& shell, Args args) {
  const bool as_commands = args.size() > 1 && args[1] == "-p";
  const Args operands = after_double_dash(args.subspan(as_commands ? 1 : 0));
  if (operands.empty()) {
    for (const auto& alias : shell.aliases) {
      if (as_commands) shell.out << "alias ";
      list_alias(shell, alias);
    }
  }
  return for_each_operand(shell, args, operands, [&](const std::string& operand) {
    const size_t equals = operand.find('=', 1);
    if (equals == std::string::npos) return list_alias(shell, *require_alias(shell, operand));
    const std::string name = operand.substr(0, equals);
    if (name.find_first_of(" \t\n|&;()<>$`\\\"'") != std::string::npos) {
      throw Error{"'" + name + "' cannot be the name of an alias"};
    }
    shell.aliases[name] = operand.substr(equals + 1);
  });
}

Outcome builtin_unalias(Shell& shell, Args args) {
  OptionReader options(args, "a");
  if (options.next()) {
    shell.aliases.clear();
    return {};
  }
  if (options.operands().empty()) throw Error{"needs a name, or -a", kMisuse};
  return for_each_operand(shell, args, options.operands(), [&](const std::string& name) {
    shell.aliases.erase(require_alias(shell, name));
  });
}

}  // namespace lb::shell
