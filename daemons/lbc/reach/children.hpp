// lbc's child processes. Boost.Process is slow to compile, and so stays in one source file.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "base/fd.hpp"

namespace lb::daemons {

struct Errand {
  std::vector<std::string> argv;  // with the program's full path
  std::string input;
};

struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;

  // The errors, on one line.
  std::string complaint() const;
};

// Side by side, up to `at_once`. One that takes longer than `limit` is killed.
std::vector<Outcome> run_errands(const std::vector<Errand>& errands, std::chrono::seconds limit,
                                 size_t at_once = SIZE_MAX);
// Leaves it running, with its output added to the log. The result is readable once it has ended.
Fd start_in_background(const std::vector<std::string>& argv, const std::string& log);

}  // namespace lb::daemons
