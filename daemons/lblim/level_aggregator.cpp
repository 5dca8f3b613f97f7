// Schneider's symmetric and asymmetric schemes, between real machines. Each machine has the whole
// roster, so it works out where the ring would deliver a message, resent or not, and sends it
// there.
#include "daemons/lblim/aggregator.hpp"
#include "daemons/policy/aggregation/ring_node.hpp"

namespace lb::daemons {
namespace {

// A machine draws the same opponents in every round, so that its connections last.
uint64_t dice_of(RingId id) { return ring_id(std::to_string(id)); }

class LevelAggregator : public Aggregator {
 public:
  LevelAggregator(const Daemon& daemon, Scheme scheme, Action on_news)
      : Aggregator(daemon, scheme, std::move(on_news)),
        node_(own_id(), Membership::kBits, scheme == Scheme::kSymmetric, {}) {}

 private:
  void run_round() override {
    node_.set_own(own_summary());
    level_ = 0;
    tries_ = 0;
    go_on();
  }

  void go_on() {
    for (; level_ < Membership::kBits; ++level_) {
      const OpponentInterval interval(own_id(), level_);
      const auto taker =
          deliver(members().ring(), interval, interval.pick(dice_of(own_id()))).taker;
      if (!taker) {
        node_.on_silence(level_);
      } else if (scheme() == Scheme::kSymmetric) {
        return send_exchange(members().name_at(*taker), level_, node_.below(level_));
      } else {
        tell_those_who_drew_us(interval);
      }
    }
    Knowledge knowledge{node_.estimate()};
    for (int level = 0; level < Membership::kBits; ++level) {
      const Loads& best = node_.received(level).candidates;
      knowledge.candidates.insert(best.begin(), best.end());
    }
    end_round(std::move(knowledge));
  }

  // If the senders drew, a machine that none of them drew would never hear of their half.
  void tell_those_who_drew_us(const OpponentInterval& theirs) {
    const Ring& ring = members().ring();
    const OpponentInterval ours(theirs.head(), level_);
    const RingId first = ring.successor(theirs.head());
    RingId other = first;
    do {
      if (deliver(ring, ours, ours.pick(dice_of(other))).taker == own_id())
        send_exchange(members().name_at(other), level_, node_.below(level_));
      other = ring.successor(other + 1);
    } while (theirs.holds(other) && other != first);
  }

  void on_answer(const wire::Message* answer) override {
    constexpr int kMostTries = 2;
    if (answer != nullptr && answer->find("MEAN") != nullptr) {
      PoolSummary summary = read_summary(*answer);
      if (summary != node_.received(level_)) hurry();
      node_.on_reply(level_, std::move(summary));
    } else if (++tries_ < kMostTries) {
      return go_on();
    } else {
      hurry();
    }
    ++level_;
    tries_ = 0;
    go_on();
  }

  void on_exchange(const std::string& machine, uint64_t step, PoolSummary summary,
                   wire::Message& reply) override {
    const auto level = static_cast<int>(step);
    if (step >= Membership::kBits || !OpponentInterval(own_id(), level).holds(ring_id(machine)))
      throw wire::Error("that level is not this machine's and yours");
    if (summary != node_.received(level)) hurry();
    node_.set_own(own_summary());
    if (const auto answer = node_.on_message(level, std::move(summary))) {
      reply.add("RING", kSchemeNames[static_cast<int>(scheme())], step);
      write_summary(reply, *answer);
    }
  }

  RingNode<PoolSummary> node_;
  int level_ = 0;
  int tries_ = 0;  // that have failed at this level
};

}  // namespace

std::unique_ptr<Aggregator> make_level_aggregator(const Daemon& daemon, Scheme scheme,
                                                  Action on_news) {
  return std::make_unique<LevelAggregator>(daemon, scheme, std::move(on_news));
}

}  // namespace lb::daemons
