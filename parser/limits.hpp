#pragma once

#include <cstdint>

namespace lb::parser {

// Of compound commands, expansions and parentheses within one another.
constexpr int kMaxNesting = 1000;

// Tells when recursion has to stop, whatever the stack's size. Stacks grow downwards.
struct StackGuard {
  uintptr_t floor = 0;

  bool exhausted() const { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < floor; }
};

}  // namespace lb::parser
