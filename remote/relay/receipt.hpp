// What a keeper adds to the accounting entry that lbrm opened for its task. The task cannot reach
// the entry, and the entry outlives both lbrm and the keeper.
#pragma once

#include <cstdint>
#include <string_view>

namespace lb::remote {

struct Traffic {
  uint64_t in = 0;
  uint64_t out = 0;
};

void note_start(int entry);
// `status` is as a shell shows it. Adds what all of this process's reaped descendants have used.
// A later call supersedes an earlier one.
void note_end(int entry, std::string_view outcome, int status);
void note_traffic(int entry, const Traffic& traffic);

}  // namespace lb::remote
