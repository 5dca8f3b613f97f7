// The work on words that can be done once, at parse time.
#pragma once

#include "parser/context.hpp"
#include "parser/word.hpp"

namespace lb::parser {

bool has_expansions(const Word& word);
bool may_assign(const WordPart& part);
// The parameter, if the word is just "$@" or "${name[@]}".
const Parameter* whole_list(const Word& word);

// Marks the tildes at `value_start` in the first part, and after each unquoted colon.
void mark_assignment_tildes(Word& word, size_t value_start, Tree& tree);

// Sets the shape and the side effects.
void analyse(Word& word);
// The same, after marking a leading tilde.
void finish(Word& word, Tree& tree);
// The same, for a word that may also have a brace expansion.
void finish_argument(Word& word, const Context& context, Tree& tree);

PatternWord make_pattern_word(const Word& word, bool extended, Tree& tree);
Arithmetic& make_arithmetic(const Word& text, const Context& context, Tree& tree);

}  // namespace lb::parser
