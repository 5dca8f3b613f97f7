// Jelasity's gossip between real machines. A machine that hears of a newer epoch joins it at once,
// which keeps the pool in step without a clock.
#include <random>

#include "daemons/lblim/aggregator.hpp"
#include "daemons/policy/aggregation/gossip_node.hpp"

namespace lb::daemons {
namespace {

class GossipAggregator : public Aggregator {
 public:
  GossipAggregator(const Daemon& daemon, Action on_news)
      : Aggregator(daemon, Scheme::kJelasity, std::move(on_news)),
        jitter_(own_id()),
        next_cycle_(daemon.loop) {}

 private:
  void run_round() override {
    node_.begin_epoch(std::max(node_.epoch() + 1, newest_epoch_), own_summary());
    cycle_ = 0;
    plan_cycle();
  }

  // At uneven times, since a machine that is in one exchange refuses another.
  void plan_cycle() {
    next_cycle_.after(Milliseconds(20 + jitter_() % 80), [this] { run_cycle(); });
  }

  void run_cycle() {
    // More than the paper's log2(n), which leave a small pool far from agreed.
    constexpr int kPasses = 2;
    const Ring& ring = members().ring();
    const int cycles = gossip_cycles(ring.size()) + 2;
    if (cycle_ >= kPasses * cycles || ring.size() == 1) {
      PoolSummary pool = node_.estimate();
      pool.weight = static_cast<double>(ring.size());
      return end_round({pool, pool.candidates});
    }
    // The same random peers in every epoch, so that the connections last.
    RingId peer = ring.successor(ring_id(std::to_string(own_id() + cycle_++ % cycles)));
    if (peer == own_id()) peer = ring.successor(peer + 1);
    send_exchange(members().name_at(peer), node_.epoch(), node_.open_exchange());
  }

  bool join_if_newer(uint64_t epoch) {
    if (epoch <= node_.epoch()) return false;
    newest_epoch_ = epoch;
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
  uint64_t newest_epoch_ = 0;
  int cycle_ = 0;
  std::minstd_rand jitter_;
  Timer next_cycle_;
};

}  // namespace

std::unique_ptr<Aggregator> make_gossip_aggregator(const Daemon& daemon, Action on_news) {
  return std::make_unique<GossipAggregator>(daemon, std::move(on_news));
}

}  // namespace lb::daemons
