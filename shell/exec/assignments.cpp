#include "shell/exec/assignments.hpp"

#include <algorithm>

#include "parser/quote.hpp"
#include "parser/word_printer.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/array_values.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {

namespace {

[[gnu::noinline]] void assign_in_general(Shell& shell, Symbol& symbol,
                                         const parser::Assignment& assignment) {
  const auto& parts = assignment.value.parts;
  if (const parser::ArrayLiteral* array =
          parts.size() == 1 ? array_ending(assignment.value) : nullptr) {
    if (assignment.subscript) throw Error{symbol.text + ": an element cannot hold a list"};
    const auto values = shell.array_pool.lease();
    expand_array(shell, *array, *values);
    return store_array(shell, symbol, *values, assignment.appends);
  }
  const auto place = [&] {
    return assignment.subscript ? place_of(shell, symbol, *assignment.subscript)
                                : place_of(shell, symbol);
  };
  if (parts.size() == 1 && parts[0].kind == parser::WordPart::Kind::Arithmetic &&
      !assignment.appends) {
    const int64_t number = evaluate(shell, parts[0].as<parser::Arithmetic>());
    return store(shell, place(), number);
  }
  const auto text = shell.string_pool.lease();
  expand_text(shell, parts, *text);
  store(shell, place(), *text, assignment.appends);
}

}  // namespace

void assign(Shell& shell, const parser::Assignment& assignment) {
  Symbol& symbol = symbol_of(assignment.variable);
  if (!symbol.variable.is_plain() || assignment.subscript || assignment.appends ||
      array_ending(assignment.value)) {
    return assign_in_general(shell, symbol, assignment);
  }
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
                       !assignment.value.may_assign &&
                       std::ranges::none_of(parts, [](const auto& part) {
                         return part.kind == parser::WordPart::Kind::Arithmetic;
                       });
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
    if (!symbol.variable.is_plain()) {  // the environment holds only text
      const std::string text = value_at(shell, place_of(shell, symbol)).text();
      shell.variables.unset(symbol);
      shell.variables.change(symbol).set(text);
    }
    assign(shell, assignment);
    shell.variables.export_variable(symbol);
  }
}

std::string trace_prefix(Shell& shell) {
  return expand_prompt(shell, shell.value_of("PS4").text());
}

void trace_command(Shell& shell, std::span<const parser::Assignment> assignments, Args args,
                   int fd) {
  if (assignments.empty() && args.empty()) return;
  std::string line = trace_prefix(shell);
  for (const parser::Assignment& assignment : assignments) {
    const Symbol& symbol = symbol_of(assignment.variable);
    const std::string& value = symbol.variable.value.text();
    if (!symbol.variable.value.is_set()) {
      line += parser::print_assignment(assignment) + ' ';
      continue;
    }
    line += symbol.text + '=' + (value.empty() ? "" : parser::quoted_if_needed(value)) + ' ';
  }
  for (const std::string& arg : args) line += parser::quoted_if_needed(arg) + ' ';
  line.back() = '\n';
  write_all(fd, line);
}

}  // namespace lb::shell
