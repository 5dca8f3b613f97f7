#pragma once

#include <string_view>
#include <vector>

namespace lb::parser {

// The patterns of a list such as GLOBIGNORE. A colon within brackets separates nothing.
std::vector<std::string_view> split_patterns(std::string_view list);

}  // namespace lb::parser
