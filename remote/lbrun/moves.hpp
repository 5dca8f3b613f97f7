#pragma once

#include "remote/lbrun/run.hpp"

namespace lb::remote {

// Runs the command in a child, and again whenever it has been asked to move and has saved its
// state. Ends as the last run ended.
[[noreturn]] void run_with_moves(const Order& order, const Caller& caller);

}  // namespace lb::remote
