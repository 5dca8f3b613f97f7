#pragma once

#include "parser/command.hpp"
#include "parser/lexer.hpp"

namespace lb::parser {

// Each returns null if there is no command, and throws SyntaxError.
Command* parse_complete_command(Lexer& lexer);  // through the end of its line
Command* parse_substitution(Lexer& lexer);      // through the closing parenthesis
Command* parse_program(Lexer& lexer);           // to the end of the input

}  // namespace lb::parser
