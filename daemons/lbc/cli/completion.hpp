// `lbc complete`, on which every shell's completion of lbc, lbrun and lbsh rests. So the words are
// written down once, in the programs' own options.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "daemons/config/roster.hpp"

namespace lb::daemons {

struct Grammar {
  std::string name;
  std::map<std::string, std::string> options;  // each with the kind of its value; "" for a flag
  std::string operand;
  std::vector<Grammar> commands;
};

// `words` begins with the program's name, and ends with the word that is being typed. Gives the
// words that it could become, or one of :files, :hosts and :command N for what the shell knows
// better; N is the index of the word at which another command begins.
std::vector<std::string> completions(const Grammar& lbc, std::span<const std::string> words,
                                     const std::function<Roster()>& roster);

}  // namespace lb::daemons
