#pragma once

#include <string_view>

namespace lb {

// Appends to a file that nobody else writes meanwhile. If only a part fits, that is taken back, and
// errno has the cause.
bool extend_file(int fd, std::string_view bytes);

}  // namespace lb
