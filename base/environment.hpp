#pragma once

#include <string>
#include <vector>

namespace lb {

// Of a list that ends with a null pointer, as `environ` does.
inline std::vector<std::string> copy_environment(char* const* entries) {
  std::vector<std::string> strings;
  for (; *entries != nullptr; ++entries) strings.emplace_back(*entries);
  return strings;
}

}  // namespace lb
