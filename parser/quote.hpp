#pragma once

#include <string>
#include <string_view>

namespace lb::parser {

// A word that the shell reads back as exactly these bytes.
std::string single_quoted(std::string_view text);
// The same, without quotes where none are needed.
std::string quoted_if_needed(std::string_view text);

// The same on one line, with $'…' if there are control characters.
std::string quoted_on_one_line(std::string_view text);

// With backslashes, as bash's printf %q.
std::string backslash_quoted(std::string_view text);
// With double quotes, as bash's declare -p.
std::string double_quoted(std::string_view text);

}  // namespace lb::parser
