#include "daemons/policy/aggregation/ring.hpp"

#include <algorithm>
#include <bit>

namespace lb::daemons {

Ring::Ring(int bits, std::vector<RingId> nodes)
    : last_id_(~RingId{0} >> (64 - bits)), nodes_(std::move(nodes)) {
  std::ranges::sort(nodes_);
}

void Ring::add(RingId node) {
  const auto place = std::ranges::lower_bound(nodes_, node);
  if (place == nodes_.end() || *place != node) nodes_.insert(place, node);
}

void Ring::remove(RingId node) {
  const auto place = std::ranges::lower_bound(nodes_, node);
  if (place != nodes_.end() && *place == node) nodes_.erase(place);
}

size_t Ring::place_of(RingId key) const {
  key &= last_id_;
  if (nodes_.size() - 1 == last_id_) return key;
  const auto place = static_cast<size_t>(std::ranges::lower_bound(nodes_, key) - nodes_.begin());
  return place < nodes_.size() ? place : 0;
}

RingId Ring::successor(RingId key) const { return nodes_[place_of(key)]; }

bool Ring::has_node_in(const OpponentInterval& interval) const {
  return interval.holds(successor(interval.head()));
}

// Each hop takes the longest finger that stops short of the key. The node before it knows the rest.
int Ring::hops(RingId from, RingId key) const {
  const size_t place = place_of(key);
  if (nodes_[place] == from) return 0;
  const RingId before = nodes_[(place > 0 ? place : nodes_.size()) - 1];
  int count = 1;
  for (RingId at = from; at != before; ++count)
    at = successor(at + std::bit_floor((before - at) & last_id_));
  return count;
}

Delivery deliver(const Ring& ring, const OpponentInterval& interval, RingId key) {
  Delivery delivery{ring.successor(key)};
  if (!interval.holds(delivery.first)) delivery.again = ring.successor(interval.head());
  const RingId last = delivery.again.value_or(delivery.first);
  if (interval.holds(last)) delivery.taker = last;
  return delivery;
}

}  // namespace lb::daemons
