#pragma once

#include "remote/wire/launch.hpp"

namespace lb::remote {

constexpr uint64_t signal_bit(int signal) { return uint64_t{1} << (signal - 1); }

// What a program that this process executed would inherit.
wire::ProcessState capture_process_state();
// Safe after vfork. Limits and priority stop at what this machine grants the process.
// Signals outside `unknown` are taken to have their default action already.
void assume_process_state(const wire::ProcessState& state, uint64_t unknown = ~uint64_t{0});
// As many descriptors as the hard limit allows.
void raise_descriptor_limit();

}  // namespace lb::remote
