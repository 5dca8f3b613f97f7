#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

namespace lb::daemons {

// An epoch has log2(n) cycles, in each of which every node starts one exchange.
inline int gossip_cycles(size_t nodes) {
  return std::max(1, static_cast<int>(std::bit_width(nodes)) - 1);
}

// One node of Jelasity's push-pull averaging. Each epoch starts afresh from the nodes' own loads.
// RingNode says what a Tally is.
template <class Tally>
class GossipNode {
 public:
  explicit GossipNode(Tally own) : estimate_(std::move(own)) {}

  // A newcomer's is 0: it stays out of the epoch that is under way, whose mean it would spoil.
  uint64_t epoch() const { return epoch_; }
  void begin_epoch(uint64_t epoch, Tally own) {
    epoch_ = epoch;
    estimate_ = std::move(own);
    exchanging_ = false;
  }

  // What to send. Until the exchange ends the node refuses others, or the sum would not be kept.
  const Tally& open_exchange() {
    exchanging_ = true;
    return estimate_;
  }
  // Gives the reply, or refuses.
  std::optional<Tally> on_message(uint64_t epoch, const Tally& tally) {
    if (epoch != epoch_ || exchanging_) return std::nullopt;
    Tally reply = estimate_;
    average_with(tally);
    return reply;
  }
  void close_exchange(const std::optional<Tally>& reply) {
    if (exchanging_ && reply) average_with(*reply);
    exchanging_ = false;
  }

  const Tally& estimate() const { return estimate_; }

 private:
  void average_with(const Tally& other) {
    estimate_.merge(other);
    estimate_.weight = 1;
  }

  Tally estimate_;
  uint64_t epoch_ = 0;
  bool exchanging_ = false;
};

}  // namespace lb::daemons
