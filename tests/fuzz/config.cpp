// The config files, and the files that the programs store.
#include "daemons/accounts/record.hpp"
#include "daemons/config/lbrc.hpp"
#include "daemons/config/roster.hpp"
#include "daemons/config/send_config.hpp"
#include "daemons/config/task_config.hpp"
#include "daemons/policy/costs.hpp"
#include "daemons/policy/hints.hpp"
#include "fuzz.hpp"
#include "remote/wire/codec.hpp"
#include "shell/line/history_format.hpp"

namespace lb::fuzz {
namespace {

using namespace daemons;

std::string problem_in(std::string_view text, auto parse) {
  try {
    parse(text, "file");
    return "";
  } catch (const ConfigError& error) {
    return error.what();
  }
}

void read_config(std::string_view text, auto parse) {
  const std::string problem = problem_in(text, parse);
  require(
      problem.empty() || (problem.starts_with("file:") && problem[5] > '0' && problem[5] <= '9'),
      "an error names its line", problem);
  require(printable(problem) == problem, "an error is one printable line", problem);
  if (contains(text, '\r') || text.starts_with('\xEF')) return;
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char c : text) from_windows += c == '\n' ? " \r\n" : std::string(1, c);
  require(problem_in(from_windows, parse) == problem, "a file reads the same however it was saved");
}

// A sender must be able to read the hints of any file that a receiver can.
void parse_and_hint(std::string_view text, const std::string& file) {
  const ReceiveConfig config = parse_receive_config(text, file);
  wire::Message message({wire::kReceiveManager, "b"}, {wire::kSendManager, "a"});
  write_hints(message, hints_for(config, "a", [](const auto& /*name*/) { return std::nullopt; }));
  foresee_refusal(read_hints(wire::decode(wire::encode(message))), "ann", {"/bin/sort"}, {}, 0);
}

void parse_and_estimate(std::string_view text, const std::string& file) {
  CostTable table;
  for (const TaskConfig::Known& known : parse_task_config(text, file).tasks) {
    table.give(Profile(known.task), known.usage);
    require(table.estimate(Profile(known.task)).has_value(), "a given cost is known");
  }
}

void read_roster(std::string_view text) {
  Roster roster;
  try {
    roster = parse_roster(text);
  } catch (const wire::Error&) {
    return;
  }
  const std::string written = roster_text(roster);
  require(roster_text(parse_roster(written)) == written, "a roster is read back", written);
}

void read_accounts(std::string_view text) {
  const auto record = parse_entry(text);
  if (!record) return;
  const std::string line = record_line(*record);
  require(line.find('\n') == line.size() - 1, "a record is one line", line);
  require(parse_entry(line) == record || text.size() > 4096, "a record is read back", line);
  require(!parse_record(std::string_view(line).substr(0, text.size() % (line.size() - 1))),
          "a torn record is refused", line);
}

void read_history(std::string_view text) {
  using namespace shell::history_format;
  for (const std::string_view record : split_records(text)) decode(record);
  const std::string file = std::string(kHeader) + encode("first") + encode(text) + encode("last");
  const auto records = split_records(file);
  require(records.size() == 3 && decode(records[1]).ends_with(text), "a command is read back");
}

constexpr Check kChecks[] = {
    {'s', [](std::string_view text) { read_config(text, parse_send_config); }},
    {'r', [](std::string_view text) { read_config(text, parse_and_hint); }},
    {'t', [](std::string_view text) { read_config(text, parse_and_estimate); }},
    {'l', [](std::string_view text) { read_config(text, parse_lbrc); }},
    {'p', read_roster},
    {'a', read_accounts},
    {'h', read_history}};

}  // namespace

std::span<const Check> checks() { return kChecks; }

}  // namespace lb::fuzz
