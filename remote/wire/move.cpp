#include "remote/wire/move.hpp"

namespace lb::wire {

void write_checkpoint(Message& message, const Checkpoint& checkpoint) {
  message.add("MOVE", checkpoint.age_ms, checkpoint.run_ms, checkpoint.state_bytes);
}

Checkpoint read_checkpoint(const Message& message) {
  const Line& head = message.require("MOVE").head;
  return {head.number<uint64_t>(0), head.number<uint64_t>(1), head.number<uint64_t>(2)};
}

void write_move_advice(Message& message, const MoveAdvice& advice) {
  message.add("MOVE", advice.host, advice.destination, prose(advice.reason).words_from(0));
}

MoveAdvice read_move_advice(const Message& message) {
  const Line& head = message.require("MOVE").head;
  return {head.word(0), head.word(1), join_words(head.words_from(2))};
}

}  // namespace lb::wire
