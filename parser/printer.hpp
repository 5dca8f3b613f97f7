#pragma once

#include <string>

#include "parser/command.hpp"

namespace lb::parser {

// Source text that parses to the same tree. It is one line, but for newlines in words and
// here-documents.
std::string print(const Command& command);

}  // namespace lb::parser
