#include "shell/expand/parameters.hpp"

#include <algorithm>

#include "parser/word_printer.hpp"
#include "shell/expand/expand.hpp"

namespace lb::shell {
namespace {

using parser::Parameter;

std::string operand_text(Shell& shell, const Parameter& parameter) {
  require_stack(shell);
  std::string text;
  expand_text(shell, parameter.operand.word.parts, text);
  return text;
}

}  // namespace

std::optional<std::string_view> ParameterText::get() {
  if (parameter_.kind == Parameter::Kind::Variable) {
    const Value& value = symbol_of(parameter_.variable).variable.value;
    if (!value.is_set()) return std::nullopt;
    return value.text();
  }
  if (parameter_.kind == Parameter::Kind::Special) return special();
  if (parameter_.position == 0) return shell_.own_name;
  const auto arguments = shell_.positional.view();
  if (parameter_.position > arguments.size()) return std::nullopt;
  return arguments[parameter_.position - 1];
}

std::optional<std::string_view> ParameterText::special() {
  switch (parameter_.special) {
    case '#': return decimal_(static_cast<int64_t>(shell_.positional.view().size()));
    case '?': return decimal_(shell_.status);
    case '$': return decimal_(shell_.pid);
    case '-': return letters_.emplace(shell_.options.letters());
    default:
      if (shell_.last_background == 0) return std::nullopt;
      return decimal_(shell_.last_background);
  }
}

std::string_view ParameterText::required() {
  const auto text = get();
  if (!text && shell_.options.nounset) throw unset_parameter(parameter_.name());
  return text.value_or("");
}

int64_t length_of(Shell& shell, const Parameter& parameter) {
  return static_cast<int64_t>(
      parameter.is_list()
          ? shell.positional.view().size()
          : parser::count_characters(ParameterText(shell, parameter).required(), shell.locale));
}

bool passes_test(Shell& shell, const Parameter& parameter, bool quoted) {
  if (parameter.is_list()) {
    const auto items = shell.positional.view();
    if (!parameter.colon) return !items.empty();
    const bool joined_by_nothing =
        quoted && parameter.special == '*' && shell.separators.joiner().empty();
    return (items.size() > 1 && !joined_by_nothing) ||
           !std::ranges::all_of(items, &std::string::empty);
  }
  ParameterText source(shell, parameter);
  const auto text = source.get();
  return text && !(parameter.colon && text->empty());
}

void assign_default(Shell& shell, const Parameter& parameter) {
  if (!parameter.variable) throw Error{"$" + parameter.name() + ": cannot be assigned in this way"};
  std::string text = operand_text(shell, parameter);
  shell.variables.change(symbol_of(parameter.variable)).take(text);
}

Error unset_parameter(const std::string& name) { return {name + ": parameter not set"}; }

Error missing_parameter(Shell& shell, const Parameter& parameter) {
  if (!parameter.operand.word.parts.empty()) {
    return {parameter.name() + ": " + operand_text(shell, parameter)};
  }
  return {unset_parameter(parameter.name()).message + (parameter.colon ? " or empty" : "")};
}

Error bad_substitution(const Parameter& parameter) {
  return {"${" + parameter.name() + (parameter.colon ? ":" : "") +
              parser::print_word(parameter.operand.word) + "}: bad substitution",
          kMisuse};
}

}  // namespace lb::shell
