#include "daemons/sim/aggregate.hpp"

#include <cmath>
#include <deque>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "daemons/policy/aggregation/gossip_node.hpp"
#include "daemons/policy/aggregation/ring_node.hpp"

namespace lb::daemons::sim {
namespace {

struct Mean {
  double weight = 0;
  double value = 0;

  // The same whichever is merged into which, so that nodes that agree do so to the last bit.
  void merge(const Mean& other) {
    value = (value * weight + other.value * other.weight) / (weight + other.weight);
    weight += other.weight;
  }
};

// Floyd's sampling, which is as quick for a full ring as for a sparse one.
std::deque<RingId> distinct_ids(uint64_t space, uint64_t count, std::mt19937_64& random) {
  std::unordered_set<RingId> taken;
  std::deque<RingId> ids;
  for (uint64_t limit = space - std::min(count, space); limit < space; ++limit) {
    const RingId drawn = random() % (limit + 1);
    ids.push_back(taken.contains(drawn) ? limit : drawn);
    taken.insert(ids.back());
  }
  std::ranges::shuffle(ids, random);
  return ids;
}

// The nodes act one at a time, and between two steps some may be replaced (figure 24).
template <class Node>
class Round {
 public:
  explicit Round(const AggregateSetup& setup)
      : setup_(setup),
        random_(setup.seed),
        replacements_(std::llround(static_cast<double>(setup.nodes) * setup.churn_percent / 100)),
        spare_ids_(distinct_ids(uint64_t{1} << setup.bits, setup.nodes + replacements_, random_)),
        ring_(setup.bits, {spare_ids_.begin(), spare_ids_.begin() + std::ptrdiff_t(setup.nodes)}) {
    for (size_t seat = 0; seat < setup.nodes; ++seat) members_.push_back(newcomer(seat, 0));
  }

  AggregateResult run(int cycles) {
    const uint64_t steps = setup_.nodes * cycles;
    uint64_t step = 0;
    uint64_t replaced = 0;
    for (int cycle = 0; cycle < cycles; ++cycle) {
      for (Member& member : members_) {
        if (member.first_cycle <= cycle) act(member.id, member.node, cycle);
        for (++step; replaced < replacements_ * step / steps; ++replaced) replace_one(cycle + 1);
      }
      measure();
    }
    return result_;
  }

 private:
  static constexpr bool kGossips = std::is_same_v<Node, GossipNode<Mean>>;

  struct Member {
    RingId id;
    double load;
    int first_cycle;
    Node node;
  };

  Member newcomer(size_t seat, int first_cycle) {
    const RingId id = spare_ids_.front();
    spare_ids_.pop_front();
    seats_[id] = seat;
    const Mean own{1, std::uniform_real_distribution(0.0, 100.0)(random_)};
    if constexpr (kGossips) {
      Node node(own);
      if (first_cycle == 0) node.begin_epoch(1, own);
      return {id, own.value, first_cycle, node};
    } else {
      return {id, own.value, first_cycle,
              Node(id, setup_.bits, setup_.scheme == Scheme::kSymmetric, own)};
    }
  }

  void replace_one(int first_cycle) {
    const size_t seat = random_() % members_.size();
    const RingId gone = members_[seat].id;
    ring_.remove(gone);
    seats_.erase(gone);
    spare_ids_.push_back(gone);
    members_[seat] = newcomer(seat, first_cycle);
    ring_.add(members_[seat].id);
  }

  void act(RingId id, RingNode<Mean>& node, int level) {
    const auto key = node.target(level, ring_, random_());
    if (!key) return;
    const OpponentInterval interval(id, level);
    const Delivery delivery = deliver(ring_, interval, *key);
    count_message(ring_.hops(id, *key));
    if (delivery.again) count_message(ring_.hops(delivery.first, interval.head()));
    if (!delivery.taker) return node.on_silence(level);
    if (const auto reply = node_at(*delivery.taker).on_message(level, node.below(level))) {
      count_message(1);
      node.on_reply(level, *reply);
    }
  }

  void act(RingId id, GossipNode<Mean>& node, int /*cycle*/) {
    if (node.epoch() == 0) return;
    const RingId key = random_();
    count_message(ring_.hops(id, key));
    Node& peer = node_at(ring_.successor(key));
    const Mean sent = node.open_exchange();
    const auto reply = &peer == &node ? sent : peer.on_message(node.epoch(), sent);
    if (reply) count_message(1);
    node.close_exchange(reply);
  }

  Node& node_at(RingId id) { return members_[seats_.at(id)].node; }

  void count_message(int hops) {
    ++result_.messages;
    result_.hops += hops;
  }

  // Relative to one estimate, so that equal estimates give exactly 0.
  void measure() {
    const double base = members_[0].node.estimate().value;
    double loads = 0;
    double sum = 0;
    double squares = 0;
    for (const Member& member : members_) {
      const double deviation = member.node.estimate().value - base;
      loads += member.load;
      sum += deviation;
      squares += deviation * deviation;
    }
    const auto count = static_cast<double>(members_.size());
    result_.true_mean = loads / count;
    result_.mean_estimate = base + sum / count;
    result_.sd_by_cycle.push_back(std::sqrt(std::max(0.0, (squares - sum * sum / count) / count)));
  }

  const AggregateSetup& setup_;
  std::mt19937_64 random_;
  uint64_t replacements_;
  std::deque<RingId> spare_ids_;
  Ring ring_;
  std::vector<Member> members_;
  std::unordered_map<RingId, size_t> seats_;
  AggregateResult result_;
};

void require(bool condition, const std::string& complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

}  // namespace

AggregateResult simulate_aggregation(const AggregateSetup& setup) {
  using std::to_string;
  require(setup.bits >= 1 && setup.bits <= kMostRingBits,
          "--bits must be from 1 to " + to_string(kMostRingBits));
  require(setup.nodes >= 1 && setup.nodes <= kMostRingNodes,
          "--nodes must be from 1 to " + to_string(kMostRingNodes));
  require(setup.nodes <= uint64_t{1} << setup.bits,
          "a ring of " + to_string(setup.bits) + " bits has room for " +
              to_string(uint64_t{1} << setup.bits) + " nodes, not " + to_string(setup.nodes));
  require(setup.churn_percent >= 0 && setup.churn_percent <= 100, "--churn must be from 0 to 100");
  if (setup.scheme == Scheme::kJelasity)
    return Round<GossipNode<Mean>>(setup).run(gossip_cycles(setup.nodes));
  return Round<RingNode<Mean>>(setup).run(setup.bits);
}

}  // namespace lb::daemons::sim
