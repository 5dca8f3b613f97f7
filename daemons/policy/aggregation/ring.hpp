// A Chord ring, and Schneider's intervals on it. Levels count from 0, where the paper's count
// from 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace lb::daemons {

using RingId = uint64_t;

// The 2^level identifiers with which a node exchanges its load at that level.
class OpponentInterval {
 public:
  OpponentInterval(RingId node, int level)
      : offsets_((RingId{1} << level) - 1), head_((node ^ (offsets_ + 1)) & ~offsets_) {}

  RingId head() const { return head_; }
  RingId pick(uint64_t dice) const { return head_ | (dice & offsets_); }
  bool holds(RingId id) const { return (id & ~offsets_) == head_; }

 private:
  RingId offsets_;
  RingId head_;
};

class Ring {
 public:
  // `bits` is from 1 to 64. There must be a node at all times when the ring is consulted.
  Ring(int bits, std::vector<RingId> nodes);

  size_t size() const { return nodes_.size(); }
  void add(RingId node);
  void remove(RingId node);

  // The node that a message to this identifier reaches: the first at or after it.
  RingId successor(RingId key) const;
  bool has_node_in(const OpponentInterval& interval) const;
  // How often Chord's fingers pass such a message on.
  int hops(RingId from, RingId key) const;

 private:
  size_t place_of(RingId key) const;

  RingId last_id_;
  std::vector<RingId> nodes_;  // in order
};

// The resend improvement (7.2.6): a message that overshoots its interval goes on to the interval's
// head, once. So it finds a node there if there is any.
struct Delivery {
  RingId first;                 // whom it reaches at first
  std::optional<RingId> again;  // whom it reaches if that one sends it on
  std::optional<RingId> taker;  // none if the interval is empty
};
Delivery deliver(const Ring& ring, const OpponentInterval& interval, RingId key);

}  // namespace lb::daemons
