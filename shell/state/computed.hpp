// The variables whose value is worked out when it is asked for, such as RANDOM. In POSIX mode they
// are ordinary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shell/state/symbols.hpp"

namespace lb::shell {

// What they are worked out from.
struct ComputedState {
  int64_t started_at = 0;     // in microseconds of the monotonic clock
  uint64_t random_state = 0;  // 0 until first used, and again in each subshell
  int subshells = 0;
  int last_status = 0;
  std::vector<int> pipe_statuses;  // empty unless the last command was a pipeline
};

bool is_computed(std::string_view name);
Variable compute(Shell& shell, std::string_view name);
// False if assigning to it makes it an ordinary variable instead.
bool assign_computed(Shell& shell, std::string_view name, std::string_view text, bool appends);

int64_t monotonic_microseconds();

}  // namespace lb::shell
