#pragma once

#include <string>

#include "parser/word.hpp"

namespace lb::parser {

std::string print_word(const Word& word);
std::string print_assignment(const Assignment& assignment);
// Empty for null.
std::string print_arithmetic(const Arithmetic* arithmetic);
// What stands between "${" and any operator.
std::string print_name(const Parameter& parameter);
// For a here-document whose delimiter is not quoted.
std::string print_here_document(const Word& body);

}  // namespace lb::parser
