#include "shell/builtins/declare_variable.hpp"

#include "base/words.hpp"
#include "parser/parser.hpp"
#include "shell/expand/array_values.hpp"
#include "shell/expand/places.hpp"

namespace lb::shell {
namespace {

using Kind = Variable::Kind;
using Form = Variable::Form;

struct Operand {
  std::string_view name;
  std::string_view target;  // the name with any subscript
  std::optional<std::string_view> value;
  bool appends = false;
  ArrayValues* list = nullptr;
};

Operand parse_operand(Shell& shell, const std::string& arg) {
  const std::string_view text = arg;
  Operand operand{text.substr(0, parser::name_length(text))};
  size_t end = operand.name.size();
  if (arg[end] == '[') end = std::min({text.find("]="), text.find("]+="), text.size() - 1}) + 1;
  operand.target = text.substr(0, end);
  operand.appends = !shell.options.posix && text.substr(end).starts_with("+=");
  if (operand.name.empty() || (end < text.size() && !operand.appends && text[end] != '=')) {
    throw Error{in_quotes(text.substr(0, text.find('='))) + " is not a variable name"};
  }
  if (end < text.size()) operand.value = text.substr(end + (operand.appends ? 2 : 1));
  for (auto& [owner, values] : shell.array_operands) {
    if (owner == &arg) operand.list = &values;
  }
  return operand;
}

void make_local(Shell& shell, Symbol& symbol, bool gets_value) {
  if (shell.variables.is_hidden_since(symbol, shell.frame.locals_mark)) return;
  shell.variables.hide(symbol);
  if (gets_value || !shell.options.posix) {
    shell.variables.change(symbol) = {};
    symbol.variable.form = Form::Text;
  }
}

void change_kind(Shell& shell, Symbol& symbol, Kind kind) {
  if (symbol.variable.kind == kind) return;
  if (symbol.variable.array())
    throw Error{symbol.text + ": cannot change from one kind of array to the other"};
  const bool has_value = symbol.variable.value.is_set();
  if (symbol.variable.readonly) throw Error{symbol.text + ": is read only"};
  shell.variables.change_attributes(symbol).kind = kind;
  if (has_value) shell.variables.change_array(symbol);
}

// What decides how a value is stored.
void change_type(Shell& shell, const Declaration& request, Symbol& symbol) {
  if (request.adds('A') || request.adds('a'))
    change_kind(shell, symbol, request.adds('A') ? Kind::Associative : Kind::Indexed);
  for (const auto& [letter, form] :
       {std::pair('l', Form::Lower), {'u', Form::Upper}, {'i', Form::Integer}}) {
    if (request.adds(letter)) shell.variables.change_attributes(symbol).form = form;
    if (request.removes(letter) && symbol.variable.form == form)
      shell.variables.change_attributes(symbol).form = Form::Text;
  }
}

void change_marks(Shell& shell, const Declaration& request, Symbol& symbol) {
  if (request.adds('x') && symbol.variable.kind == Kind::Computed) {  // as in `export UID`
    const Value now = value_at(shell, {&symbol});
    shell.variables.change(symbol) = now;
  }
  if (request.adds('x')) shell.variables.export_variable(symbol);
  if (request.removes('x')) shell.variables.change_attributes(symbol).exported = false;
  if (request.adds('r')) shell.variables.change_attributes(symbol).readonly = true;
  if (request.removes('r') && symbol.variable.readonly) throw Error{symbol.text + ": is read only"};
}

// For declare -a 'name=(a b)'.
void store_list_from_text(Shell& shell, Symbol& symbol, const Operand& operand) {
  const std::string text = "list=" + std::string(*operand.value);
  parser::StringSource source(text);
  try {
    const auto command = parser::Parser(shell.parsing, source, shell.line).next_command();
    const bool simple = command->kind == parser::Command::Kind::Simple;
    const auto* list =
        simple ? array_ending(command->as<parser::SimpleCommand>().assignments[0].value) : nullptr;
    if (!list) throw Error{in_quotes(*operand.value) + " is not a list"};
    ArrayValues values;
    expand_array(shell, *list, values);
    store_array(shell, symbol, values, operand.appends);
  } catch (const parser::SyntaxError& error) {
    throw Error{"syntax error: " + error.message};
  }
}

void make_reference(Shell& shell, Symbol& symbol, const Operand& operand) {
  const Variable& variable = symbol.variable;
  if (variable.kind == Kind::Reference && !operand.value) return;
  const std::string target(operand.value.value_or(variable.value.text()));
  const std::string_view name = std::string_view(target).substr(0, target.find('['));
  if (variable.is_array() || operand.list)
    throw Error{symbol.text + ": an array cannot be a reference"};
  if (name == symbol.text) throw Error{symbol.text + ": cannot refer to itself"};
  if ((operand.value || !target.empty()) && !parser::is_name(name))
    throw Error{in_quotes(target) + " is not a variable name"};
  shell.variables.make_reference(symbol, target);
}

}  // namespace

void declare_variable(Shell& shell, const Declaration& request, const std::string& arg) {
  if (request.makes_local && std::string_view(arg) == "-") {
    if (!shell.frame.call->options_to_restore) shell.frame.call->options_to_restore = shell.options;
    return;
  }
  const Operand operand = parse_operand(shell, arg);
  Symbol& named = shell.symbols.intern(operand.name);
  std::optional<Variables::Global> global;
  if (request.adds('g')) global.emplace(shell.variables, named);
  // With `local -n list=$1` and a caller's list of that name, the name is right as it is.
  if (request.makes_local && request.adds('n') && operand.value == operand.name) return;
  if (request.makes_local) make_local(shell, named, operand.value.has_value());
  if (request.adds('n')) {
    make_reference(shell, named, operand);
    return change_marks(shell, request, named);
  }
  if (request.removes('n') && named.variable.kind == Kind::Reference) {
    const std::string target = named.variable.compound ? named.variable.compound->target : "";
    shell.variables.change(named).set(target);
  }

  const bool has_options = !request.added.empty() || !request.removed.empty();
  Symbol& symbol = *place_of(shell, named).symbol;
  if (has_options) change_type(shell, request, symbol);
  const bool has_subscript = operand.target.size() > operand.name.size();
  if (operand.list) {
    store_array(shell, symbol, *operand.list, operand.appends);
  } else if (!operand.value) {
    if (!has_options) shell.variables.change_attributes(symbol).named = true;
    if (has_subscript && !symbol.variable.is_array()) change_kind(shell, symbol, Kind::Indexed);
  } else if (symbol.variable.is_array() && !has_subscript && operand.value->starts_with('(') &&
             operand.value->ends_with(')') && (request.adds('a') || request.adds('A'))) {
    store_list_from_text(shell, symbol, operand);
  } else {
    store(shell, has_subscript ? require_place(shell, operand.target) : place_of(shell, named),
          *operand.value, operand.appends);
  }
  if (has_options) change_marks(shell, request, symbol);
}

}  // namespace lb::shell
