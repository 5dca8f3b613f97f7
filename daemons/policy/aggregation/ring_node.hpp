#pragma once

#include "daemons/policy/aggregation/ring.hpp"

namespace lb::daemons {

// One node of Schneider's symmetric or asymmetric scheme. At each level it trades what it knows of
// its own interval for what a node of the opponent interval knows of that.
//
// A Tally sums up some nodes. It has a `weight`, which is 0 for none, and `merge(other)`.
template <class Tally>
class RingNode {
 public:
  RingNode(RingId id, int bits, bool symmetric, Tally own)
      : id_(id), symmetric_(symmetric), own_(std::move(own)), levels_(bits) {}

  RingId id() const { return id_; }
  void set_own(Tally own) { own_ = std::move(own); }

  // The identifier to which below(level) is to be sent, unless no message is needed. On the two
  // lowest levels the fingers show who is there, and neighbours pair off (8.4.1).
  std::optional<RingId> target(int level, const Ring& ring, uint64_t dice) {
    constexpr int kLevelsInSight = 2;
    const OpponentInterval interval(id_, level);
    if (level >= kLevelsInSight) return interval.pick(dice);
    if (!ring.has_node_in(interval)) {
      on_silence(level);
      return std::nullopt;
    }
    if (symmetric_ && levels_[level].has_heard) return std::nullopt;
    return interval.pick(id_);
  }

  // Gives the reply, if the scheme has one.
  std::optional<Tally> on_message(int level, Tally tally) {
    on_reply(level, std::move(tally));
    return symmetric_ ? std::optional(below(level)) : std::nullopt;
  }
  void on_reply(int level, Tally tally) { levels_[level] = {std::move(tally), true}; }
  // Nobody is in the opponent interval.
  void on_silence(int level) { levels_[level] = {}; }

  // The paper's rL and cL.
  const Tally& received(int level) const { return levels_[level].received; }
  Tally below(int level) const {
    Tally tally = own_;
    for (int lower = 0; lower < level; ++lower) {
      if (received(lower).weight > 0) tally.merge(received(lower));
    }
    return tally;
  }
  Tally estimate() const { return below(static_cast<int>(levels_.size())); }

 private:
  struct Level {
    Tally received;
    bool has_heard = false;
  };

  RingId id_;
  bool symmetric_;
  Tally own_;
  std::vector<Level> levels_;
};

}  // namespace lb::daemons
