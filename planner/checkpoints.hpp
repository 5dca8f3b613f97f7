// When a movable task is considered for a move.
#pragma once

namespace lb::planner {

// Tasks that ask at the same time would all see the same idle machine. Like the 20 to 40 seconds of
// Gopalan and others, the pause is within a third of its mean. `chance` is uniform from 0 to 1.
constexpr double pause_before_checkpoint(double mean, double chance) {
  return mean * (2 + 2 * chance) / 3;
}

}  // namespace lb::planner
