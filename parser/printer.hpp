#pragma once

#include <string>

#include "parser/command.hpp"

namespace lb::parser {

// Source text that parses to the same tree. It is one line, but for newlines in words and
// here-documents.
std::string print(const Command& command);

// In braces, and with a command on each line, as bash lists and exports functions.
std::string print_function_body(const Command& body);

}  // namespace lb::parser
