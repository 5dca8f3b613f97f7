#pragma once

#include "daemons/common/daemon.hpp"
#include "remote/client/notice_board.hpp"

namespace lb::daemons {

// Keeps the notice board up to date, for as long as it lives.
class Publisher {
 public:
  explicit Publisher(const Daemon& daemon) : daemon_(daemon), timer_(daemon.loop) {}
  Publisher(const Publisher&) = delete;
  Publisher& operator=(const Publisher&) = delete;
  ~Publisher();

  void set_eligible(const std::vector<Name>& names);
  void set_queue(size_t waiting, Milliseconds sending);
  // Shells then run it without asking, so nobody would notice if it grew: the notice soon lapses.
  void note_brief(uint32_t hash, uint64_t input_bytes);

 private:
  void write_soon();
  void write();

  const Daemon& daemon_;
  remote::NoticeBoard board_;
  std::map<uint32_t, Clock::time_point> lapses_;
  Clock::time_point written_;
  bool due_ = false;
  bool failed_ = false;
  Timer timer_;
};

}  // namespace lb::daemons
