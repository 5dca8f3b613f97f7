// Word expansion (POSIX 2.6). All of these throw Error.
#pragma once

#include <string>

#include "parser/command.hpp"
#include "shell/state/shell.hpp"

namespace lb::shell {

// What ~user stands for.
std::optional<std::string_view> home_of(Shell& shell, const std::string& user);

// With field splitting and pathname expansion.
void expand_fields(Shell& shell, const parser::Word& word, Fields& fields);

// With neither; appends to the text.
void expand_text(Shell& shell, std::span<const parser::WordPart> parts, std::string& text);
// The same, but may point into the word or a variable instead of filling the buffer.
std::string_view expand_view(Shell& shell, const parser::Word& word, std::string& buffer);

// For a text that will be parsed again, as arithmetic or as the name of an element: what is
// expanded within the brackets of an associative array gets backslashes, and so stays a key.
void expand_keeping_keys(Shell& shell, const parser::Word& word, std::string& text);

// Valid until the next expansion.
const parser::Pattern& expand_pattern(Shell& shell, const parser::PatternWord& pattern,
                                      bool extended, bool ignores_case);

// As expand_text(), but quoted pieces go through a function that keeps them from being special.
using Escape = void (*)(std::string& text, std::string_view piece);
void expand_escaped(Shell& shell, const parser::Word& word, Escape escape, std::string& text);

// Expands the value of a variable such as PS1. Reports any error, and then gives the value as it
// is.
std::string expand_prompt(Shell& shell, const std::string& text);

// These two are where expansion calls back into exec/.
// Runs the command, and fills the empty text with its output.
void substitute_command(Shell& shell, const parser::Substitution& substitution, std::string& text);
// Starts the command, and returns the name of its pipe.
std::string substitute_process(Shell& shell, const parser::ProcessSubstitution& process);

}  // namespace lb::shell
