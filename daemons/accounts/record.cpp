#include "daemons/accounts/record.hpp"

#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

constexpr std::string_view kFirstWord = "lbacct1";
constexpr std::string_view kLastWord = "end";
constexpr size_t kLongestCommandLine = 4096;

constexpr std::pair<std::string_view, std::string TaskRecord::*> kTexts[] = {
    {"id", &TaskRecord::id},           {"receiver", &TaskRecord::receiver},
    {"origin", &TaskRecord::origin},   {"user", &TaskRecord::user},
    {"account", &TaskRecord::account}, {"outcome", &TaskRecord::outcome},
    {"command", &TaskRecord::command}};
constexpr std::pair<std::string_view, int64_t TaskRecord::*> kNumbers[] = {
    {"status", &TaskRecord::status},
    {"start_us", &TaskRecord::start_us},
    {"end_us", &TaskRecord::end_us},
    {"cpu_us", &TaskRecord::cpu_us},
    {"memory_kb", &TaskRecord::memory_kb},
    {"read_bytes", &TaskRecord::read_bytes},
    {"written_bytes", &TaskRecord::written_bytes},
    {"net_in_bytes", &TaskRecord::net_in_bytes},
    {"net_out_bytes", &TaskRecord::net_out_bytes}};

const auto* find_field(const auto& fields, std::string_view name) {
  return std::ranges::find(fields, name, [](const auto& field) { return field.first; });
}

// Fields that a later release adds are passed over.
void read_fields(const wire::Line& line, TaskRecord& record) {
  for (size_t i = 0; i < line.size(); ++i) {
    const std::string_view word = line.word(i);
    const std::string_view key = word.substr(0, word.find('='));
    const std::string_view value = word.substr(std::min(key.size() + 1, word.size()));
    if (key == "arg") {
      record.arguments.emplace_back(value);
    } else if (const auto* text = find_field(kTexts, key); text != std::end(kTexts)) {
      record.*text->second = value;
    } else if (const auto* number = find_field(kNumbers, key); number != std::end(kNumbers)) {
      const auto amount = to_number<int64_t>(value);
      if (!amount) throw wire::Error(in_quotes(word) + " is not a number");
      record.*number->second = *amount;
    }
  }
}

}  // namespace

std::string record_line(const TaskRecord& record) {
  wire::Line line = wire::Line::of(kFirstWord);
  for (const auto& [name, field] : kNumbers)
    line.add(std::string(name) + '=' + std::to_string(record.*field));
  for (const auto& [name, field] : kTexts)
    line.add(std::string(name) + '=' + (record.*field).substr(0, kLongestCommandLine));
  size_t room = kLongestCommandLine;
  for (const std::string& argument : record.arguments) {
    const bool fits = argument.size() < room;
    line.add("arg=" + (fits ? argument : argument.substr(0, room) + "..."));
    if (!fits) break;
    room -= argument.size() + 1;
  }
  line.add(kLastWord);
  return wire::encode_line(line);
}

std::optional<TaskRecord> parse_record(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  if (text.find('\r') != std::string_view::npos) return std::nullopt;
  try {
    const wire::Line line = wire::decode_line(text);
    if (line.word(0) != kFirstWord || line.word(line.size() - 1) != kLastWord) return std::nullopt;
    TaskRecord record;
    read_fields(line, record);
    // A line that is torn within "end_us" seems whole, but has not got as far as its command.
    if (record.command.empty()) return std::nullopt;
    return record;
  } catch (const wire::Error&) {
    return std::nullopt;
  }
}

std::optional<TaskRecord> parse_entry(std::string_view text) {
  const auto lines = split_words(text.substr(0, text.rfind('\n') + 1), "\r\n");
  auto record = lines.empty() ? std::nullopt : parse_record(lines[0]);
  try {
    for (size_t i = 1; record && i < lines.size(); ++i)
      read_fields(wire::decode_line(lines[i]), *record);
    return record && !record->command.empty() ? record : std::nullopt;
  } catch (const wire::Error&) {
    return std::nullopt;
  }
}

}  // namespace lb::daemons
