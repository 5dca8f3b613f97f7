#pragma once

#include <string>
#include <string_view>

#include "parser/characters.hpp"

namespace lb::parser {

// The source of a pattern that matches what this one does, in either case.
std::string ignoring_case(std::string_view source, Charset& charset);

}  // namespace lb::parser
