#pragma once

#include "shell/exec/execute.hpp"

namespace lb::shell {

// What it takes to run a subshell's body inside the shell. That is decided before it starts, from
// its text and the functions that it calls.
enum Finding : uint8_t {
  kNeedsFork = 1,
  kMayLoop = 2,
  kChangesProcess = 4,  // its working directory or its mask
  kFindsPrograms = 8,
};

uint8_t judge(const Shell& shell, const parser::Command& body);

}  // namespace lb::shell
