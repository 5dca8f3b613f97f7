#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lb::daemons {

// "; did you mean X?" if a slip or two would make `word` of one that is known, and else "".
std::string suggestion(std::string_view word, std::span<const std::string_view> known);

}  // namespace lb::daemons
