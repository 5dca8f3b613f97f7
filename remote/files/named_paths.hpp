// Any word may be a path, or hide one. These find the candidates, relative to the working
// directory; most of them name nothing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lb::remote {

// The word itself, what is glued to an option, and the parts of a list or of a quoted command.
std::vector<std::string> paths_in_word(std::string_view word);
// The entries of PATH, LD_LIBRARY_PATH, CPATH and their like.
std::vector<std::string> paths_in_environment(std::span<const std::string> environment);

}  // namespace lb::remote
