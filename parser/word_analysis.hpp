// The work on words that can be done once, at parse time.
#pragma once

#include "parser/context.hpp"
#include "parser/word.hpp"

namespace lb::parser {

bool has_expansions(const Word& word);

// The length of NAME if the word starts with an unquoted NAME=, and otherwise 0.
size_t assigned_name_length(const Word& word);

void mark_leading_tilde(Word& word, Tree& tree);
// Marks the tildes at `value_start` in the first part, and after each unquoted colon.
void mark_assignment_tildes(Word& word, size_t value_start, Tree& tree);

// Sets the shape and the side effects.
void analyse(Word& word);

PatternWord make_pattern_word(const Word& word, Tree& tree);
void precompile(Arithmetic& arithmetic, const Context& context, Tree& tree);

}  // namespace lb::parser
