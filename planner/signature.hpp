// What tells one use of a program from another, as far as its cost goes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lb::planner {

// Hashes, so that what is stored or published holds none of a user's text. They are stored, and so
// must never change.

// Of the arguments that do not look like file names: options, numbers and scripts. Never 0.
uint64_t flags_hash(std::span<const std::string> arguments);
// A number among those arguments, which may say how much there is to do.
struct Amount {
  uint64_t place = 0;  // of the flags without their numbers, and which it is; even, and never 0
  uint64_t millionths = 0;  // rounded, so as to betray no more than its size
};
// The first few that are above 0.
std::vector<Amount> amounts_in(std::span<const std::string> arguments);
// Of all words, without their digits: the same for each round of most loops.
uint64_t shape_hash(std::span<const std::string> words);
// Of the program and its flags, and too short to betray either.
uint32_t short_hash(std::string_view program, std::span<const std::string> arguments);

}  // namespace lb::planner
