// Brace expansion: a{b,c} and {1..9}.
#pragma once

#include <functional>

#include "parser/word.hpp"

namespace lb::parser {

bool has_brace_expansion(const Word& word);

// Passes on each of the words that this one stands for; they live only during the call. False if a
// sequence is longer than kMostBraceItems, or there are more groups than kMaxNesting.
bool expand_braces(const Word& word, const std::function<void(const Word&)>& take);

constexpr int64_t kMostBraceItems = 100'000'000;

}  // namespace lb::parser
