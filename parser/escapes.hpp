// Backslash sequences, as $'…', printf and echo read them.
#pragma once

#include <string>
#include <string_view>

namespace lb::parser {

// Whether the text ends in a backslash that is not itself escaped.
inline bool ends_in_escape(std::string_view text) {
  return (text.size() - (text.find_last_not_of('\\') + 1)) % 2 == 1;
}

enum class Escapes {
  DollarQuote,  // \ooo; \cX is a control character
  Format,       // \ooo
  Argument,     // printf's %b: \0ooo or \ooo; \c stops the output
  Echo,         // \0ooo; \c stops the output
  PosixEcho,    // as Argument, but \e, \x and \u are ordinary text
};

// `text` starts with a backslash. Removes one sequence from it, and appends what that stands for.
// Returns false if the output is to stop.
bool take_escape(std::string_view& text, Escapes dialect, std::string& out);

// The same for a whole text.
bool append_unescaped(std::string_view text, Escapes dialect, std::string& out);

}  // namespace lb::parser
