// Assigning a list to an array, in two steps: the list may refer to the array's old contents.
#pragma once

#include "shell/expand/places.hpp"

namespace lb::shell {

void expand_array(Shell& shell, const parser::ArrayLiteral& literal, ArrayValues& values);
void store_array(Shell& shell, Symbol& symbol, ArrayValues& values, bool appends);

// As `declare -p` shows them: ([0]="a" [1]="b"), and the letters of the attributes.
std::string print_array(const Variable& variable);
std::string attribute_letters(const Variable& variable);
std::string print_declaration(Shell& shell, Symbol& symbol);

}  // namespace lb::shell
