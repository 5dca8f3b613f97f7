// The contents of files from which programs read more arguments, or the names of files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lb::remote {

// Of an @file, quoted as GCC and binutils take it.
std::vector<std::string> arguments_in(std::string_view text);
// One to a line, or with null bytes between them.
std::vector<std::string> names_in(std::string_view text);
// In any of the forms that sha256sum -c and its like accept.
std::vector<std::string> names_in_checksums(std::string_view text);

}  // namespace lb::remote
