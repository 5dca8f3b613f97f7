// Reading and writing a variable of any kind, or an element of one. All of it throws Error.
#pragma once

#include <optional>
#include <string>

#include "parser/word.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// A variable that is no reference, and a place within it.
struct Place {
  Symbol* symbol = nullptr;
  bool has_subscript = false;
  char all = 0;  // @ or *
  int64_t index = 0;
  std::string key;

  bool is_associative() const { return symbol->variable.kind == Variable::Kind::Associative; }
};

Place follow_reference(Shell& shell, Symbol& reference);
inline Place place_of(Shell& shell, Symbol& symbol) {
  return symbol.variable.kind == Variable::Kind::Reference ? follow_reference(shell, symbol)
                                                           : Place{&symbol};
}
Place place_of(Shell& shell, Symbol& symbol, const parser::Arithmetic& subscript);
// For a subscript that has been expanded already.
Place place_of(Shell& shell, Symbol& symbol, std::string_view subscript);
// For "name" or "name[subscript]" in a string; nothing if it is neither. The subscript is expanded,
// but may not run a command.
std::optional<Place> parse_place(Shell& shell, std::string_view text);
// The same, but throws if it is neither.
Place require_place(Shell& shell, std::string_view text);

// Both are valid until the next read or change of a variable.
const Variable& variable_at(Shell& shell, const Place& place);
const Value& value_at(Shell& shell, const Place& place);

void store(Shell& shell, const Place& place, std::string_view text, bool appends = false);
void store(Shell& shell, const Place& place, int64_t number);
void unset(Shell& shell, const Place& place);

template <typename T>
void set_variable(Shell& shell, Symbol& symbol, const T& value) {
  if (symbol.variable.is_plain()) [[likely]] {
    shell.variables.change(symbol).set(value);
  } else {
    store(shell, place_of(shell, symbol), value);
  }
}

// Makes it an empty indexed array, for the caller to fill.
Array& reset_array(Shell& shell, Symbol& symbol);

}  // namespace lb::shell
