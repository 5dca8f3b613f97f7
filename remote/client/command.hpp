#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "planner/task_graph.hpp"

namespace lb::remote {

// One run of a movable command.
struct Leg {
  std::string job;          // under which the LBSM is to count it
  std::string destination;  // to be tried first, if the LBSM has named one
  std::string reason;
};

// An external command, fully expanded.
struct Command {
  std::string program;  // may be relative; empty if it was not found here
  std::vector<std::string> argv;
  std::vector<std::string> environment;
  std::string wanted_machine;     // LB_ON
  int trace_fd = -1;              // where LB_TRACE writes, if it is set
  bool has_redirections = false;  // that may keep it here
  bool may_be_eligible = true;
  std::optional<Leg> leg;
};

// A pipeline. A stage without a value is one that the caller runs itself.
struct CommandStep {
  std::vector<std::optional<Command>> stages;
  bool background = false;
};

enum class Wish { kAuto, kAny, kLocal, kPinned };

Wish wish_of(std::string_view wanted_machine);
// Why the command must stay here, as far as its words alone can tell, or "".
std::string reason_to_stay(const Command& command, const std::string& this_machine);
// Of the files that it names, or else of the one that it was redirected to read. 0 if not known.
uint64_t input_size(std::span<const std::string> argv, bool has_own_input);
// How the LBSM is told of it.
planner::Task task_of(const Command& command, const std::string& directory,
                      const std::string& this_machine, bool is_redirected_now = false);

}  // namespace lb::remote
