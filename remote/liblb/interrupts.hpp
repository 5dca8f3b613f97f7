#pragma once

#include <csignal>

namespace lb::library {

// While any thread has one, the process ignores SIGINT and SIGQUIT, as under system(3).
class IgnoredInterrupts {
 public:
  IgnoredInterrupts();
  IgnoredInterrupts(const IgnoredInterrupts&) = delete;
  IgnoredInterrupts& operator=(const IgnoredInterrupts&) = delete;
  ~IgnoredInterrupts();

  // Those of the two that the program has not chosen to ignore, and so neither must its children.
  static sigset_t heeded_otherwise();
};

}  // namespace lb::library
