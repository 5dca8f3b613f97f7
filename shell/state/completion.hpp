#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/words.hpp"

namespace lb::shell {

// How to complete a command's arguments, as `complete` was told.
struct Completion {
  bool has(std::string_view setting) const { return contains(settings, setting); }
  std::string value(char letter) const { return values.contains(letter) ? values.at(letter) : ""; }

  std::vector<std::string> actions;    // -A
  std::vector<std::string> settings;   // -o
  std::map<char, std::string> values;  // -W, -F and the like
};

}  // namespace lb::shell
