#include "shell/line/history_format.hpp"

#include <utility>

namespace lb::shell::history_format {

std::vector<std::string_view> split_records(std::string_view text) {
  if (text.starts_with(kHeader)) text.remove_prefix(kHeader.size());
  std::vector<std::string_view> records;
  for (size_t end = 0; (end = text.find('\n', end)) != std::string_view::npos;) {
    if (text.substr(++end).starts_with('\t')) continue;
    records.push_back(text.substr(0, end));
    text.remove_prefix(std::exchange(end, 0));
  }
  return records;
}

std::string encode(std::string_view command) {
  std::string record = command.starts_with('\t') ? " " : "";
  for (const char c : command) record.append(1, c).append(c == '\n' ? "\t" : "");
  return record + '\n';
}

std::string decode(std::string_view record) {
  std::string command;
  for (size_t at = 0; at + 1 < record.size(); at += record[at] == '\n' ? 2 : 1)
    command += record[at];
  return command;
}

}  // namespace lb::shell::history_format
