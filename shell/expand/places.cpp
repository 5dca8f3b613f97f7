#include "shell/expand/places.hpp"

#include "parser/parser.hpp"
#include "shell/expand/arithmetic.hpp"
#include "shell/expand/expand.hpp"
#include "shell/expand/modifiers.hpp"
#include "shell/expand/parameters.hpp"

namespace lb::shell {
namespace {

using Kind = Variable::Kind;
using Form = Variable::Form;

constexpr int kLongestChainOfReferences = 32;

Place indexed(Place place, int64_t index) {
  place.has_subscript = true;
  place.index = index;
  return place;
}

Place keyed(Place place, std::string key) {
  place.has_subscript = true;
  place.key = std::move(key);
  return place;
}

// A negative index counts from the end.
int64_t absolute_index(const Variable& variable, int64_t index) {
  if (index >= 0) return index;
  return index + (variable.array()          ? variable.array()->end_index()
                  : variable.value.is_set() ? 1
                                            : 0);
}

int64_t existing_index(Shell& shell, const Place& place) {
  const int64_t index = absolute_index(variable_at(shell, place), place.index);
  if (index < 0 || index == INT64_MAX || place.all) {
    throw Error{place.symbol->text + "[" +
                (place.all ? std::string(1, place.all) : std::to_string(place.index)) +
                "]: bad subscript"};
  }
  return index;
}

// Where a new value goes. The caller has to set it.
Value& slot_at(Shell& shell, const Place& place) {
  Symbol& symbol = *place.symbol;
  if (place.is_associative())
    return shell.variables.change_array(symbol).at(place.has_subscript ? place.key : "0");
  if (!place.has_subscript && symbol.variable.kind != Kind::Indexed)
    return shell.variables.change(symbol);
  const int64_t index = existing_index(shell, place);
  return shell.variables.change_array(symbol).at(index);
}

Place parse_subscript(Shell& shell, Symbol& symbol, std::string_view text,
                      std::string_view subscript) {
  if (subscript == "@" || subscript == "*") {
    Place place = place_of(shell, symbol);
    place.has_subscript = true;
    place.all = subscript.front();
    return place;
  }
  if (subscript.find_first_of("$`'\"\\") == std::string_view::npos)
    return place_of(shell, symbol, subscript);
  require_stack(shell);
  parser::Tree tree;
  try {
    const parser::Word word = parser::parse_expandable_text(
        shell.parsing, tree, "${" + std::string(text) + "}", shell.line);
    const auto* details =
        word.parts.size() == 1 ? word.parts[0].as<parser::Parameter>().details : nullptr;
    if (details && details->subscript && !word.runs_command)
      return place_of(shell, symbol, *details->subscript);
  } catch (const parser::SyntaxError&) {
    return place_of(shell, symbol, subscript);  // a key with a stray quote in it
  }
  throw Error{in_quotes(text) + ": a subscript within a string cannot run a command"};
}

}  // namespace

Place follow_reference(Shell& shell, Symbol& reference) {
  Symbol* symbol = &reference;
  for (int steps = 0; symbol->variable.kind == Kind::Reference && symbol->variable.compound;
       ++steps) {
    const std::string& target = symbol->variable.compound->target;
    if (steps == kLongestChainOfReferences)
      throw Error{reference.text + ": the references go in a circle"};
    require_stack(shell);
    if (target.ends_with(']')) return require_place(shell, std::string(target));
    symbol = &shell.symbols.intern(target);
  }
  return {symbol};
}

Place place_of(Shell& shell, Symbol& symbol, const parser::Arithmetic& subscript) {
  Place place = place_of(shell, symbol);
  if (!place.is_associative()) return indexed(std::move(place), evaluate(shell, subscript));
  place.has_subscript = true;
  expand_text(shell, subscript.text.parts, place.key);
  return place;
}

Place place_of(Shell& shell, Symbol& symbol, std::string_view subscript) {
  Place place = place_of(shell, symbol);
  if (place.is_associative()) return keyed(std::move(place), std::string(subscript));
  return indexed(std::move(place), evaluate(shell, subscript));
}

std::optional<Place> parse_place(Shell& shell, std::string_view text) {
  const size_t length = parser::name_length(text);
  const std::string_view rest = text.substr(length);
  if (length == 0 ||
      (!rest.empty() && (rest.size() < 3 || rest.front() != '[' || rest.back() != ']')))
    return std::nullopt;
  Symbol& symbol = shell.symbols.intern(text.substr(0, length));
  return rest.empty() ? place_of(shell, symbol)
                      : parse_subscript(shell, symbol, text, rest.substr(1, rest.size() - 2));
}

Place require_place(Shell& shell, std::string_view text) {
  std::optional<Place> place = parse_place(shell, text);
  if (!place) throw Error{in_quotes(text) + " is not a variable name"};
  return std::move(*place);
}

const Variable& variable_at(Shell& shell, const Place& place) {
  const Variable& variable = place.symbol->variable;
  return variable.kind == Kind::Computed ? shell.last_computed = compute(shell, place.symbol->text)
                                         : variable;
}

const Value& value_at(Shell& shell, const Place& place) {
  const Variable& variable = variable_at(shell, place);
  const Value* value = nullptr;
  if (const Array* array = variable.array()) {
    value = place.is_associative() ? array->find(place.has_subscript ? place.key : "0")
                                   : array->find(absolute_index(variable, place.index));
  } else if (absolute_index(variable, place.index) == 0) {
    value = &variable.value;
  }
  return value ? *value : shell.no_value;
}

void store(Shell& shell, const Place& place, std::string_view text, bool appends) {
  const Variable& variable = place.symbol->variable;
  if (variable.kind == Kind::Reference) {  // one that has no target yet
    if (!parse_place(shell, text)) throw Error{in_quotes(text) + " is not a variable name"};
    return shell.variables.make_reference(*place.symbol, std::string(text));
  }
  if (variable.kind == Kind::Computed && !place.has_subscript &&
      assign_computed(shell, place.symbol->text, text, appends)) {
    return;
  }
  if (variable.form == Form::Integer) {
    const uint64_t old = appends ? evaluate(shell, std::string(value_at(shell, place).text())) : 0;
    return store(shell, place, static_cast<int64_t>(old + evaluate(shell, text)));
  }
  std::string converted;
  if (variable.form != Form::Text) {
    append_in_case(text, variable.form == Form::Upper, shell.locale, converted);
    text = converted;
  }
  Value& slot = slot_at(shell, place);
  if (appends) {
    slot.edit() += text;
  } else {
    slot.set(text);
  }
}

void store(Shell& shell, const Place& place, int64_t number) {
  if (place.symbol->variable.kind >= Kind::Reference) return store(shell, place, Decimal()(number));
  slot_at(shell, place).set(number);
}

void unset(Shell& shell, const Place& place) {
  Symbol& symbol = *place.symbol;
  if (!place.has_subscript ||
      (!symbol.variable.is_array() && (place.index == 0 || place.index == -1))) {
    shell.variables.unset(symbol);
  } else if (place.is_associative()) {
    shell.variables.change_array(symbol).erase(place.all ? std::string(1, place.all) : place.key);
  } else if (place.all) {
    reset_array(shell, symbol);
  } else if (symbol.variable.is_array()) {
    const int64_t index = existing_index(shell, place);
    shell.variables.change_array(symbol).erase(index);
  }
}

Array& reset_array(Shell& shell, Symbol& symbol) {
  if (symbol.variable.kind == Kind::Associative)
    throw Error{symbol.text + ": is not an indexed array"};
  return shell.variables.change_array(symbol, true);
}

}  // namespace lb::shell
