#pragma once

#include "remote/files/programs.hpp"

namespace lb::remote {

// What a compiler opens besides the files that it is given: its own passes, the headers that the
// sources include, and the libraries that it links. `argv` holds what its @files do.
std::vector<UsedPath> opened_by_compiler(const std::string& compiler, Argv argv,
                                         std::span<const std::string> environment);
// Such a source cannot be looked at beforehand.
bool compiles_a_stream(Argv argv);

}  // namespace lb::remote
