#pragma once

#include <random>

#include "remote/client/command.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/move.hpp"
#include "remote/wire/query.hpp"
#include "remote/wire/socket.hpp"

namespace lb::remote {

// Asks the LBSM, at random intervals, where a movable task should be.
class Pilot {
 public:
  // Without an origin it never asks.
  Pilot(std::optional<MachineDir> origin, const Command& command, double mean_seconds);

  // For a run that is about to start, where the last answer said.
  Leg next_leg(uint64_t state_bytes);
  // As poll() takes it.
  int milliseconds_to_wait() const;
  // Asks if it is time to.
  bool wants_move();

 private:
  std::optional<wire::MoveAdvice> ask();
  void plan_question();

  std::optional<MachineDir> origin_;
  wire::Query query_;
  double mean_seconds_;
  std::minstd_rand chance_;
  wire::Clock::time_point began_ = wire::Clock::now();
  wire::Clock::time_point run_began_;
  wire::Clock::time_point due_;
  uint64_t state_bytes_ = 0;
  wire::MoveAdvice advice_;
  std::string aimed_at_;  // by this run, until it is known whether it got there
  int failed_moves_ = 0;  // in a row; a request that is not heeded counts too
  std::vector<std::pair<std::string, wire::Clock::time_point>> shunned_;  // and until when
};

}  // namespace lb::remote
