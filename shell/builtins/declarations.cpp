// declare, typeset, local, export and readonly.
#include "parser/quote.hpp"
#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/builtins/declare_variable.hpp"
#include "shell/exec/exported_functions.hpp"
#include "shell/exec/functions.hpp"
#include "shell/expand/array_values.hpp"

namespace lb::shell {
namespace {

Declaration read_request(Args args, std::string_view letters) {
  Declaration request;
  for (args = args.subspan(1);
       !args.empty() && args[0].size() > 1 && (args[0][0] == '-' || args[0][0] == '+');) {
    const std::string& group = std::exchange(args, args.subspan(1)).front();
    if (group == "--") break;
    const size_t unknown = group.find_first_not_of(letters, 1);
    if (unknown != std::string::npos)
      throw Error{std::string{group[0], group[unknown]} + ": unknown option", kMisuse};
    (group[0] == '-' ? request.added : request.removed) += group.substr(1);
  }
  request.operands = args;
  return request;
}

Outcome mark_functions(Shell& shell, Args args, const Declaration& request) {
  return for_each_operand(shell, args, request.operands, [&](const std::string& name) {
    Symbol& symbol = shell.symbols.intern(name);
    if (!symbol.function.body) throw Error{name + ": not a function"};
    if (request.adds('x') || request.removes('x'))
      export_function(shell, symbol, request.adds('x'));
    symbol.function.readonly |= request.adds('r');
  });
}

Outcome declare_functions(Shell& shell, Args args, const Declaration& request) {
  if (!request.operands.empty() && (request.adds('x') || request.removes('x') || request.adds('r')))
    return mark_functions(shell, args, request);
  std::vector<Symbol*> chosen;
  for (const std::string& name : request.operands) chosen.push_back(&shell.symbols.intern(name));
  if (chosen.empty())
    chosen = shell.symbols.sorted([](const Symbol& each) { return each.function.body != nullptr; });
  int status = 0;
  for (const Symbol* symbol : chosen) {
    if ((request.adds('x') && !symbol->function.exported) ||
        (request.adds('r') && !symbol->function.readonly))
      continue;
    if (!symbol->function.body) {
      status = kFailure;
    } else if (request.adds('F')) {
      shell.out << (request.operands.empty() ? "declare -f " : "") << symbol->text << '\n';
    } else {
      shell.out << print_function(*symbol) << '\n';
    }
  }
  return status;
}

Outcome show_variables(Shell& shell, Args args, const Declaration& request) {
  if (!request.operands.empty()) {
    return for_each_operand(shell, args, request.operands, [&](const std::string& name) {
      Symbol& symbol = shell.symbols.intern(name);
      if (!variable_at(shell, {&symbol}).is_declared()) throw Error{name + ": not found"};
      shell.out << print_declaration(shell, symbol) << '\n';
    });
  }
  for (Symbol* symbol :
       shell.symbols.sorted([](const Symbol& each) { return each.variable.is_declared(); })) {
    const bool fits = request.added.find_first_not_of(attribute_letters(symbol->variable) + "pg") ==
                      std::string::npos;
    if (fits &&
        (args[0] != "local" || shell.variables.is_hidden_since(*symbol, shell.frame.locals_mark))) {
      shell.out << print_declaration(shell, *symbol) << '\n';
    }
  }
  return {};
}

Outcome declare(Shell& shell, Args args, const Declaration& request) {
  if (request.adds('f') || request.adds('F')) return declare_functions(shell, args, request);
  if (request.adds('p') || request.operands.empty()) return show_variables(shell, args, request);
  return for_each_operand(shell, args, request.operands,
                          [&](const std::string& arg) { declare_variable(shell, request, arg); });
}

// These are special built-ins, so the first error ends them.
Outcome mark(Shell& shell, Args args, const Declaration& request, bool Variable::*marked) {
  if (request.adds('f')) return declare_functions(shell, args, request);
  for (const std::string& arg : request.operands) declare_variable(shell, request, arg);
  if (!request.operands.empty()) return {};
  for (const Symbol* symbol :
       shell.symbols.sorted([](const Symbol& each) { return each.variable.is_declared(); })) {
    const Variable& variable = symbol->variable;
    if (!(variable.*marked)) continue;
    shell.out << args[0] << ' ' << symbol->text;
    if (variable.value.is_set()) shell.out << '=' << parser::single_quoted(variable.value.text());
    if (variable.array()) shell.out << '=' << print_array(variable);
    shell.out << '\n';
  }
  return {};
}

}  // namespace

Outcome builtin_declare(Shell& shell, Args args) {
  Declaration request = read_request(args, "aAfFgilnprux");
  request.makes_local = shell.frame.locals_mark != SIZE_MAX && !request.adds('g');
  return declare(shell, args, request);
}

Outcome builtin_local(Shell& shell, Args args) {
  if (shell.frame.locals_mark == SIZE_MAX) throw Error{"not in a function"};
  Declaration request = read_request(args, "aAilnprux");
  request.makes_local = true;
  return declare(shell, args, request);
}

Outcome builtin_export(Shell& shell, Args args) {
  Declaration request = read_request(args, "fnp");
  (std::erase(request.added, 'n') > 0 ? request.removed : request.added) += 'x';
  return mark(shell, args, request, &Variable::exported);
}

Outcome builtin_readonly(Shell& shell, Args args) {
  Declaration request = read_request(args, "aAfp");
  request.added += 'r';
  return mark(shell, args, request, &Variable::readonly);
}

}  // namespace lb::shell
