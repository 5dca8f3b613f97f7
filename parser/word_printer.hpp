#pragma once

#include <string>

#include "parser/word.hpp"

namespace lb::parser {

std::string print_word(const Word& word);
// For a here-document whose delimiter is not quoted.
std::string print_here_document(const Word& body);

}  // namespace lb::parser
