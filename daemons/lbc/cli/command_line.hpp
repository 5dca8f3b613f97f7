#pragma once

#include <string>
#include <vector>

namespace lb::daemons {

// Each runs one command, reports its failure, and returns its exit status.
int run_command(std::vector<std::string> words);
// A line from the prompt, in which quotes keep words together.
int run_command(const std::string& line);

}  // namespace lb::daemons
