// A stand-in cannot be a plain fork of a caller that may have threads, so every command goes
// through the lbsh or lbrun that was installed with the library. These throw Failure.
#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace lb::library {

struct Child {
  std::string program;  // lbsh or lbrun
  std::vector<std::string> argv;
  std::vector<std::pair<int, int>> descriptors;  // ours, and the number that it has there
  const char* directory = nullptr;
  char* const* environment = nullptr;
  const sigset_t* signal_mask = nullptr;
};

pid_t start(const Child& child);
int wait_for(pid_t child);
// Treats signals meanwhile as system(3) does.
int start_and_wait(Child child);
bool is_installed(std::string_view program);

}  // namespace lb::library
