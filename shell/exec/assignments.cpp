#include "shell/exec/assignments.hpp"

#include <algorithm>

#include "parser/quote.hpp"
#include "parser/word_analysis.hpp"
#include "parser/word_printer.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/array_values.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {

namespace {

// Whether they are sure not to assign the variable.
bool leaves_alone(const parser::Expression& expression, const Symbol& symbol) {
  return !expression.steps.empty() && std::ranges::all_of(expression.steps, [&](const auto& step) {
    if (!step.variable) return true;
    const Symbol& named = symbol_of(step.variable);  // any other value could be an expression
    return &named != &symbol && named.variable.value.number();
  });
}

bool leaves_alone(std::span<const parser::WordPart> parts, const Symbol& symbol) {
  return std::ranges::all_of(parts, [&](const parser::WordPart& part) {
    if (part.kind == parser::WordPart::Kind::Parameter) return !parser::may_assign(part);
    if (part.kind != parser::WordPart::Kind::Arithmetic) return true;
    const auto& arithmetic = part.as<parser::Arithmetic>();
    return leaves_alone(arithmetic.compiled, symbol) &&
           std::ranges::all_of(arithmetic.text.parts, [](const parser::WordPart& each) {
             const Value* value = plain_variable(each);
             return each.kind == parser::WordPart::Kind::Literal || (value && value->number());
           });
  });
}

// For a=("${a[@]}" more), which would otherwise take quadratic time in a loop.
bool extends_itself(const Symbol& symbol, const parser::ArrayLiteral& literal) {
  const Array* array = symbol.variable.array();
  if (!array || symbol.variable.kind != Variable::Kind::Indexed ||
      symbol.variable.form != Variable::Form::Text || array->end_index() != std::ssize(*array) ||
      literal.elements.empty()) {
    return false;
  }
  const parser::Parameter* first = parser::whole_list(literal.elements[0].value);
  return first && first->kind == parser::Parameter::Kind::Elements && first->variable == &symbol &&
         std::ranges::all_of(literal.elements, [&](const parser::Assignment& element) {
           return !element.subscript && leaves_alone(element.value.parts, symbol);
         });
}

[[gnu::noinline]] void assign_in_general(Shell& shell, Symbol& symbol,
                                         const parser::Assignment& assignment) {
  const auto& parts = assignment.value.parts;
  if (const parser::ArrayLiteral* array =
          parts.size() == 1 ? array_ending(assignment.value) : nullptr) {
    if (assignment.subscript) throw Error{symbol.text + ": an element cannot hold a list"};
    const auto values = shell.array_pool.lease();
    parser::ArrayLiteral added = *array;
    const bool extends = !assignment.appends && extends_itself(symbol, added);
    if (extends) added.elements.pop_front();
    expand_array(shell, added, *values);
    return store_array(shell, symbol, *values, assignment.appends || extends);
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
                       leaves_alone(parts, symbol);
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

void write_trace(Shell& shell, std::string_view line, int fd) {
  const auto chosen = parse_count(shell.value_of("BASH_XTRACEFD").text());
  shell.out.write(chosen && Descriptors::is_open_for_scripts(*chosen) ? *chosen : fd, line);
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
  write_trace(shell, line, fd);
}

}  // namespace lb::shell
