// What lbsm publishes in a file, so that a shell need not ask about most commands.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace lb::remote {

struct NoticeBoard {
  // A command that has just been seen to be too short to gain.
  struct Brief {
    uint64_t most_bytes = 0;  // of input
    bool unsized = false;     // also when the size of its input is not known
  };

  // Gives an empty board for what is not one.
  static NoticeBoard parse(std::string_view text);
  std::string text() const;

  void add_eligible(std::string_view name);
  // By name alone; the LBSM has the last word.
  bool may_be_eligible(std::string_view program) const;

  std::string eligible;             // the names, each between newlines
  std::map<uint32_t, Brief> brief;  // by planner::short_hash()
  bool has_queue = false;           // of background jobs that wait
  uint64_t sending_ms = 0;          // for which a job keeps the origin busy, if that has few CPUs
};

}  // namespace lb::remote
