// Decides what the Tab key offers, from the text before the cursor.
#pragma once

#include "shell/line/candidates.hpp"

namespace lb::shell {

struct Offer {
  Candidates words;
  bool are_paths = false;  // to be quoted, and marked if they are directories
  bool adds_space = true;
  std::string stem;  // of the paths, which stays in the line as it is
};

// `start` is where the part to be replaced begins in the line.
Offer complete_line(Shell& shell, std::string_view line, size_t start);

}  // namespace lb::shell
