#pragma once

#include "daemons/config/config_text.hpp"
#include "remote/wire/query.hpp"

namespace lb::daemons {

constexpr std::string_view kTaskFile = "lb.config.tasks";

// What an admin knows of commands' costs.
struct TaskConfig {
  struct Known {
    planner::Task task;
    Place place;
    wire::Usage usage;
  };
  std::vector<Known> tasks;
};

// Throws ConfigError.
TaskConfig parse_task_config(std::string_view text, const std::string& file);

}  // namespace lb::daemons
