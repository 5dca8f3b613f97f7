// The exit statuses that do not come from a task's program, or that mean something to the pool.
#pragma once

namespace lb::remote {

constexpr int kStatusSaved = 75;  // EX_TEMPFAIL, from a movable task
constexpr int kStatusLost = 125;
constexpr int kStatusCannotRun = 126;
constexpr int kStatusNotFound = 127;

}  // namespace lb::remote
