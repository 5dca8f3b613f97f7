#pragma once

#include "parser/token.hpp"
#include "parser/word_builder.hpp"

namespace lb::parser {

// Reads an operator, a newline or a word; the parts of a word go to the builder.
TokenKind parse_token(WordBuilder& builder);
// After one parenthesis: reads "(…))" as a part of the word, or consumes nothing.
bool parse_arithmetic_after_parenthesis(WordBuilder& builder);
// Reads all the input as the body of a here-document.
void parse_here_document_text(WordBuilder& builder);

}  // namespace lb::parser
