// Jelasity's gossip between real machines. A machine that hears of a newer epoch joins it at once,
// which keeps the pool in step without a clock.
#include <random>

#include "daemons/lblim/aggregator.hpp"
#include "daemons/policy/aggregation/gossip_node.hpp"

namespace lb::daemons {
namespace {

// More than the paper's log2(n), which leave a small pool far from agreed.
constexpr int kPasses = 2;

// Epochs wrap around, and 0 is a newcomer's.
bool is_newer(uint64_t epoch, uint64_t than) {
  return epoch != 0 && (than == 0 || static_cast<int32_t>(epoch - than) > 0);
}

class GossipAggregator : public Aggregator {
 public:
  GossipAggregator(const Daemon& daemon, Action on_news)
      : Aggregator(daemon, Scheme::kJelasity, std::move(on_news)),
        jitter_(own_id()),
        next_cycle_(daemon.loop) {}

 private:
  void run_round() override {
    const uint64_t next = node_.epoch() % UINT32_MAX + 1;
    node_.begin_epoch(is_newer(heard_of_, node_.epoch()) ? heard_of_ : next, own_summary());
    heard_of_ = 0;
    cycle_ = 0;
    plan_cycle();
  }

  // At uneven times, since a machine that is in one exchange refuses another.
  void plan_cycle() {
    next_cycle_.after(Milliseconds(20 + jitter_() % 80), [this] { run_cycle(); });
  }

  int cycles_in_pass() const { return gossip_cycles(members().ring().size()) + 2; }

  void conclude() {
    cycle_ = 0;
    PoolSummary pool = node_.estimate();
    pool.weight = static_cast<double>(members().ring().size());
    end_round({pool, pool.candidates});
  }

  void run_cycle() {
    const Ring& ring = members().ring();
    const int cycles = cycles_in_pass();
    if (cycle_ >= kPasses * cycles || ring.size() == 1) return conclude();
    // The same random peers in every epoch, so that the connections last.
    RingId peer = ring.successor(ring_id(std::to_string(own_id() + cycle_++ % cycles)));
    if (peer == own_id()) peer = ring.successor(peer + 1);
    send_exchange(members().name_at(peer), node_.epoch(), node_.open_exchange());
  }

  bool join_if_newer(uint64_t epoch) {
    if (!is_newer(epoch, node_.epoch())) return false;
    // In a large pool, the quickest machine begins the next before most have ended this one.
    if (cycle_ >= cycles_in_pass()) conclude();
    heard_of_ = epoch;
    begin_round();
    return true;
  }

  void on_answer(const wire::Message* answer) override {
    const uint64_t epoch = answer != nullptr ? answer->require("RING").head.number<uint32_t>(1) : 0;
    if (join_if_newer(epoch)) return;
    const bool accepted = epoch == node_.epoch() && answer->find("MEAN") != nullptr;
    node_.close_exchange(accepted ? std::optional(read_summary(*answer)) : std::nullopt);
    plan_cycle();
  }

  void on_exchange(const std::string& /*machine*/, uint64_t epoch, PoolSummary summary,
                   wire::Message& reply) override {
    join_if_newer(epoch);
    reply.add("RING", kSchemeNames[static_cast<int>(scheme())], node_.epoch());
    if (const auto answer = node_.on_message(epoch, summary)) write_summary(reply, *answer);
  }

  GossipNode<PoolSummary> node_{{}};
  uint64_t heard_of_ = 0;
  int cycle_ = 0;
  std::minstd_rand jitter_;
  Timer next_cycle_;
};

}  // namespace

std::unique_ptr<Aggregator> make_gossip_aggregator(const Daemon& daemon, Action on_news) {
  return std::make_unique<GossipAggregator>(daemon, std::move(on_news));
}

}  // namespace lb::daemons
