#include "shell/exec/assignments.hpp"

#include "parser/quote.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {

void assign(Shell& shell, const parser::Assignment& assignment) {
  Symbol& symbol = symbol_of(assignment.variable);
  const std::span<const parser::WordPart> parts = assignment.value.parts;
  if (assignment.value.shape == parser::Word::Shape::Constant) {
    return shell.variables.change(symbol).set(parts[0].text());
  }
  if (parts.size() == 1 && parts[0].kind == parser::WordPart::Kind::Arithmetic) {
    const int64_t number = evaluate(shell, parts[0].as<parser::Arithmetic>());
    return shell.variables.change(symbol).set(number);
  }
  // Building a string by s="$s more" would otherwise take quadratic time.
  const Value& old = symbol.variable.value;
  const bool appends = !parts.empty() && plain_variable(parts[0]) == &old && old.is_set() &&
                       !assignment.value.may_assign;
  const auto text = shell.string_pool.lease();
  expand_text(shell, parts.subspan(appends ? 1 : 0), *text);
  Value& value = shell.variables.change(symbol);
  if (appends) {
    value.edit() += *text;
  } else {
    value.take(*text);
  }
}

void assign_for_command(Shell& shell, std::span<const parser::Assignment> assignments) {
  for (const parser::Assignment& assignment : assignments) {
    Symbol& symbol = symbol_of(assignment.variable);
    shell.variables.hide(symbol);
    assign(shell, assignment);
    shell.variables.export_variable(symbol);
  }
}

void trace_command(Shell& shell, std::span<const parser::Assignment> assignments, Args args,
                   int fd) {
  if (assignments.empty() && args.empty()) return;
  std::string line = expand_prompt(shell, shell.value_of("PS4").text());
  for (const parser::Assignment& assignment : assignments) {
    const Symbol& symbol = symbol_of(assignment.variable);
    const std::string& value = symbol.variable.value.text();
    line += symbol.text + '=' + (value.empty() ? "" : parser::quoted_if_needed(value)) + ' ';
  }
  for (const std::string& arg : args) line += parser::quoted_if_needed(arg) + ' ';
  line.back() = '\n';
  write_all(fd, line);
}

}  // namespace lb::shell
