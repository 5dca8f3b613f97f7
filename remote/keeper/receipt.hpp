// What a keeper adds to the accounting entry that lbrm opened for its task. The task cannot reach
// the entry, and the entry outlives both lbrm and the keeper.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "remote/relay/link.hpp"

namespace lb::remote {

// What a task and its descendants have used, as far as they have been reaped.
struct Consumption {
  uint64_t cpu_us = 0;
  uint64_t peak_kb = 0;
  uint64_t blocks_read = 0;
  uint64_t blocks_written = 0;
};

// All that a keeper writes fits in this.
constexpr int kRoomForNotes = 512;

// The end is reckoned from the start, so that nobody is charged for a jump of the clock.
struct StartTime {
  std::chrono::system_clock::time_point date = std::chrono::system_clock::now();
  std::chrono::steady_clock::time_point instant = std::chrono::steady_clock::now();
};

void note_start(int entry, const StartTime& start);
// Takes that back.
void note_no_start(int entry);
// `status` is as a shell shows it. A later call supersedes an earlier one.
void note_end(int entry, const StartTime& start, std::string_view outcome, int status,
              const Consumption& used);
void note_traffic(int entry, const Traffic& traffic);

}  // namespace lb::remote
