// The records of a history file, as docs/prompt.md describes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lb::shell::history_format {

constexpr std::string_view kHeader = "#lbsh history 1\n";

// Each with its newline. A line that starts with a tab continues the one before.
std::vector<std::string_view> split_records(std::string_view text);
std::string encode(std::string_view command);
std::string decode(std::string_view record);

}  // namespace lb::shell::history_format
