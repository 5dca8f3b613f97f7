// What lbrun and the LBSM say about a movable task. It comes with a query for that one task.
#pragma once

#include "remote/wire/message.hpp"

namespace lb::wire {

struct Checkpoint {
  uint64_t age_ms = 0;       // since the task first started
  uint64_t run_ms = 0;       // since it last started
  uint64_t state_bytes = 0;  // that it saved last time
};

struct MoveAdvice {
  std::string host;
  std::string destination;  // the host, if it is to stay
  std::string reason;

  bool operator==(const MoveAdvice&) const = default;
};

// The readers throw Error.
void write_checkpoint(Message& message, const Checkpoint& checkpoint);
Checkpoint read_checkpoint(const Message& message);
void write_move_advice(Message& message, const MoveAdvice& advice);
MoveAdvice read_move_advice(const Message& message);

}  // namespace lb::wire
