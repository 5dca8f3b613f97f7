#pragma once

#include <functional>

#include "shell/exec/balancer.hpp"

namespace lb::shell {

// The value of a shell variable, exported or not; empty if it is unset.
using VariableLookup = std::function<std::string_view(std::string_view name)>;

// Does nothing until it is first asked.
std::unique_ptr<Balancer> make_pool_balancer(VariableLookup variable);

}  // namespace lb::shell
