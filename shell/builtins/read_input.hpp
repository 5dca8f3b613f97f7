// The half of `read` that gets a line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shell/state/shell.hpp"

namespace lb::shell {

struct ReadRequest {
  int fd = STDIN_FILENO;
  char delimiter = '\n';
  bool raw = false;
  bool silent = false;
  bool ignores_delimiter = false;
  std::optional<size_t> most_characters;
  std::optional<double> seconds;
  std::string_view prompt;
  bool edits = false;
  std::string_view proposal;  // the text to start editing from
};

// A line, and beside it the places of the characters that a backslash protected.
struct InputLine {
  std::string& text;
  std::vector<size_t> escaped;
};

// The status is 0 for a whole line, 1 at the end of the input, and more after a signal or timeout.
Outcome read_input(Shell& shell, const ReadRequest& request, InputLine& line);

}  // namespace lb::shell
