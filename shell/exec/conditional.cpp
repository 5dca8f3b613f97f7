#include "shell/exec/conditional.hpp"

#include "parser/printer.hpp"
#include "shell/exec/assignments.hpp"
#include "shell/exec/primaries.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using parser::Test;
using Kind = parser::Command::Kind;

// Fails the command, where any other Error would end a script.
struct Failure : Error {};

bool ends_within_brackets(std::string_view regex) {
  for (size_t at = 0; at < regex.size(); ++at) {
    if (regex[at] == '\\') {
      ++at;
    } else if (regex[at] == '[') {
      std::string_view rest = regex.substr(at + 1);
      if (!parser::Bracket::take(rest)) return true;
      at = regex.size() - rest.size() - 1;
    }
  }
  return false;
}

void append_regex_literal(std::string& regex, std::string_view text) {
  const bool in_brackets =
      ends_within_brackets(regex);  // where a backslash would be one more member
  for (const char c : text) {
    if (!in_brackets && std::string_view("\\^$.|?*+()[]{}").find(c) != std::string_view::npos)
      regex += '\\';
    regex += c;
  }
}

bool match_regex(Shell& shell, const std::string& text, const parser::Word& word) {
  const auto source = shell.string_pool.lease();
  expand_escaped(shell, word, append_regex_literal, *source);
  const Regex& regex =
      shell.regexes.get(*source, shell.locale.is_utf8(), shell.options.nocasematch);
  if (!regex.error().empty()) throw Failure{{in_quotes(*source) + ": " + regex.error(), kMisuse}};
  Array& groups = shell.variables.change_array(shell.symbols.intern("BASH_REMATCH"), true);
  return regex.search(text,
                      [&](std::string_view group) { groups.at(groups.end_index()).set(group); });
}

int64_t number_in(Shell& shell, const parser::Word& word) {
  const Value* variable = word.parts.size() == 1 ? plain_variable(word.parts[0]) : nullptr;
  if (const auto number = variable ? variable->number() : std::nullopt) return *number;
  const auto text = shell.string_pool.lease();
  expand_text(shell, word.parts, *text);
  try {
    return evaluate(shell, *text);
  } catch (const Error& error) {
    throw Failure{error};
  }
}

bool run_test(Shell& shell, const Test& test) {
  if (test.form == Test::Form::Numbers) {
    const int64_t left = number_in(shell, test.left);
    return compare_numbers(left, test.op, number_in(shell, test.right.word));
  }
  const auto left = shell.string_pool.lease();
  if (test.form == Test::Form::Text) return !expand_view(shell, test.left, *left).empty();
  if (test.form == Test::Form::Pattern && test.right.compiled && !shell.options.nocasematch) {
    return test.right.compiled->matches(expand_view(shell, test.left, *left), shell.locale) ==
           (test.op != "!=");
  }
  if (test.op == "-v") {
    expand_keeping_keys(shell, test.left, *left);
  } else {
    expand_text(shell, test.left.parts, *left);
  }
  switch (test.form) {
    case Test::Form::Unary:
      return test.op == "-t" && !parse_count(*left) ? false : *test_unary(shell, test.op, *left);
    case Test::Form::Regex: return match_regex(shell, *left, test.right.word);
    case Test::Form::Pattern:
      return expand_pattern(shell, test.right, true, shell.options.nocasematch)
                 .matches(*left, shell.locale) == (test.op != "!=");
    default: {
      const auto right = shell.string_pool.lease();
      expand_text(shell, test.right.word.parts, *right);
      return *test_binary(shell, *left, test.op, *right);
    }
  }
}

bool holds(Shell& shell, const parser::Command& condition) {
  if (condition.kind == Kind::Test) return run_test(shell, condition.as<Test>());
  require_stack(shell);
  if (condition.kind == Kind::Negation)
    return !holds(shell, *condition.as<parser::Negation>().body);
  if (condition.kind == Kind::Group) return holds(shell, *condition.as<parser::Group>().body);
  bool result = holds(shell, *condition.as<parser::AndOr>().first);
  for (const auto& link : condition.as<parser::AndOr>().links) {
    if (result == link.on_success) result = holds(shell, *link.command);
  }
  return result;
}

void begin(Shell& shell, const parser::Command& command) {
  shell.set_line(command.line);
  if (shell.options.xtrace)
    write_trace(shell, trace_prefix(shell) + parser::print(command) + '\n', STDERR_FILENO);
}

}  // namespace

Outcome run_conditional(Shell& shell, const parser::Conditional& conditional) {
  begin(shell, conditional);
  try {
    return holds(shell, *conditional.body) ? 0 : kFailure;
  } catch (const Failure& failure) {
    return shell.abort(failure).status;
  }
}

Outcome run_arithmetic(Shell& shell, const parser::ArithmeticCommand& command) {
  begin(shell, command);
  try {
    return evaluate(shell, *command.expression) != 0 ? 0 : kFailure;
  } catch (const Error& error) {
    if (!error.message.starts_with(kArithmeticError) && !error.message.ends_with("is read only"))
      throw;
    return shell.abort(error).status;
  }
}

}  // namespace lb::shell
