// Finds the files that source files bring in, without running a preprocessor. It follows every
// branch of an #if, and every definition of a macro, so it finds too many and not too few.
#pragma once

#include <string>
#include <vector>

namespace lb::remote {

struct Sources {
  std::vector<std::string> files;
  std::vector<std::string> forced;       // by -include
  std::vector<std::string> folders;      // that are searched, but for the compiler's own
  std::vector<std::string> definitions;  // NAME=VALUE, from -D
};

// By #include, #embed, __has_include, the assembler's .include and .incbin, or Fortran's include.
// A name that leads out of its folder is given even if there is no such file.
std::vector<std::string> included_by(const Sources& sources);

}  // namespace lb::remote
