#include "daemons/config/task_config.hpp"

#include <cmath>

namespace lb::daemons {
namespace {

constexpr size_t kMostTasks = 1000;

uint64_t amount(const ConfigLine& line, double unit) {
  const auto value = line.values.size() == 1 ? to_number<double>(line.values[0]) : std::nullopt;
  if (!value || !(*value >= 0) || *value * unit > 1e18)
    line.place.fail(line.keyword + " takes one number, without a unit");
  return static_cast<uint64_t>(std::llround(*value * unit));
}

void set_figure(TaskConfig::Known& known, const ConfigLine& line) {
  if (line.keyword == "CPU") {
    known.usage.cpu_us = std::max<uint64_t>(amount(line, 1e6), 1);
  } else if (line.keyword == "WALL") {
    known.usage.wall_us = amount(line, 1e6);
  } else if (line.keyword == "MEMORY") {
    known.usage.peak_kb = amount(line, 1);
  } else if (line.keyword == "INPUT") {
    known.task.input_bytes = amount(line, 1);
  } else {
    line.place.fail(in_quotes(line.keyword) + " is none of COMMAND, CPU, WALL, MEMORY and INPUT");
  }
}

}  // namespace

TaskConfig parse_task_config(std::string_view text, const std::string& file) {
  TaskConfig config;
  std::vector<std::string> given;
  for (const ConfigLine& line : config_lines(text, file, "TASKS")) {
    if (line.keyword != "COMMAND" && line.keyword != "END") {
      if (config.tasks.empty()) line.place.fail("expected COMMAND, not " + in_quotes(line.keyword));
      if (contains(given, line.keyword))
        line.place.fail("a second " + line.keyword + " for one COMMAND");
      set_figure(config.tasks.back(), line);
      given.push_back(line.keyword);
      continue;
    }
    if (!config.tasks.empty()) {
      if (!contains(given, "CPU")) config.tasks.back().place.fail("this COMMAND has no CPU line");
      wire::Usage& usage = config.tasks.back().usage;
      if (!contains(given, "WALL")) usage.wall_us = usage.cpu_us;
    }
    if (line.keyword == "END") break;
    if (config.tasks.size() == kMostTasks)
      line.place.fail("more than " + std::to_string(kMostTasks) + " commands");
    config.tasks.push_back({{line.some_values()}, line.place});
    given.clear();
  }
  return config;
}

}  // namespace lb::daemons
