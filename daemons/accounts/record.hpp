// One foreign task in the accounts. lb.acct(5) describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lb::daemons {

struct TaskRecord {
  std::string id;
  std::string receiver;
  std::string origin;
  std::string user;
  std::string account;  // under which it ran
  std::string command;
  std::string outcome;  // exit, signal, noexec or lost; empty while it runs
  std::vector<std::string> arguments;
  int64_t status = 0;
  int64_t start_us = 0;  // since 1970; 0 until it has started
  int64_t end_us = 0;
  int64_t cpu_us = 0;
  int64_t memory_kb = 0;
  int64_t read_bytes = 0;
  int64_t written_bytes = 0;
  int64_t net_in_bytes = 0;
  int64_t net_out_bytes = 0;

  bool operator==(const TaskRecord&) const = default;
};

// One line, with its newline. Very long arguments are cut.
std::string record_line(const TaskRecord& record);
// No value for a line that is torn, or of an unknown version.
std::optional<TaskRecord> parse_record(std::string_view line);
// A record's line, followed by the lines that its keeper has added.
std::optional<TaskRecord> parse_entry(std::string_view text);

}  // namespace lb::daemons
