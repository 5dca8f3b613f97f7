// Words of the forms name=value, name+=value, name[key]=value and name=(…).
#pragma once

#include <optional>

#include "parser/lexer.hpp"

namespace lb::parser {

// An element of an array's list has a subscript and no name.
std::optional<Assignment> as_assignment(const Word& word, Lexer& lexer, bool is_element = false);

// Reads the elements up to the closing parenthesis.
void parse_array_elements(Lexer& lexer, ArrayLiteral& array);

}  // namespace lb::parser
