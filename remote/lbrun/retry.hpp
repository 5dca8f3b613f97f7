#pragma once

#include "remote/lbrun/run.hpp"

namespace lb::remote {

// Runs the command in a child, and up to `retries` times more if its machine is lost. Ends as the
// last run ended.
[[noreturn]] void run_with_retries(const Order& order, const Caller& caller, int retries);

}  // namespace lb::remote
