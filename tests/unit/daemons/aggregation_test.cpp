#include <catch2/catch.hpp>
#include <random>

#include "daemons/policy/aggregation/membership.hpp"
#include "daemons/policy/aggregation/pool_summary.hpp"
#include "daemons/sim/aggregate.hpp"
#include "remote/wire/codec.hpp"

using namespace lb;
using namespace lb::daemons;
using sim::simulate_aggregation;

TEST_CASE("a message that overshoots is resent to the head of its interval") {
  const Ring ring(6, {4, 10, 11});  // Schneider's drawing 2
  const Delivery found = deliver(ring, OpponentInterval(11, 3), 5);
  CHECK(found.first == 10);
  CHECK(found.again == 4U);
  CHECK(found.taker == 4U);
  CHECK(!deliver(ring, OpponentInterval(11, 3), 2).again);
  CHECK(!deliver(ring, OpponentInterval(11, 4), 20).taker);
}

TEST_CASE("fingers halve the way at each hop") {
  std::vector<RingId> all(64);
  std::iota(all.begin(), all.end(), 0);
  const Ring ring(6, all);
  CHECK(ring.hops(0, 0) == 0);
  CHECK(ring.hops(0, 1) == 1);
  CHECK(ring.hops(0, 33) == 2);
  CHECK(ring.hops(1, 0) == 6);
}

TEST_CASE("the symmetric scheme ends with the true mean on any ring") {
  std::mt19937 random(1);
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const int bits = 1 + static_cast<int>(random() % 32);
    const size_t nodes = 1 + random() % std::min<uint64_t>(uint64_t{1} << bits, 100);
    CAPTURE(bits, nodes, seed);
    const auto result = simulate_aggregation({Scheme::kSymmetric, bits, nodes, 0, seed});
    REQUIRE(std::ssize(result.sd_by_cycle) == bits);
    CHECK(result.sd_by_cycle.back() == 0);
    CHECK(result.mean_estimate == Approx(result.true_mean));
    CHECK(result.messages <= 3 * nodes * bits);
  }
}

TEST_CASE("a full ring takes the messages that the paper counts") {
  CHECK(simulate_aggregation({Scheme::kSymmetric, 10, 1024}).messages == 1024 * (2 * 10 - 2));
  CHECK(simulate_aggregation({Scheme::kAsymmetric, 10, 1024}).messages == 1024 * 10);
  CHECK(simulate_aggregation({Scheme::kJelasity, 10, 1024}).messages == 1024 * 2 * 10);
}

TEST_CASE("gossip keeps the mean, and suffers more from churn than the ring does") {
  const auto calm = simulate_aggregation({Scheme::kJelasity, 16, 2048});
  CHECK(calm.mean_estimate == Approx(calm.true_mean));
  CHECK(calm.sd_by_cycle.back() < 0.1);
  const auto spread = [](Scheme scheme) {
    return simulate_aggregation({scheme, 16, 2048, 10}).sd_by_cycle.back();
  };
  CHECK(spread(Scheme::kSymmetric) > 0);
  CHECK(spread(Scheme::kSymmetric) < spread(Scheme::kJelasity) / 2);
}

TEST_CASE("a summary keeps the mean and the best few") {
  PoolSummary all = PoolSummary::of("m0", {.busy = 1}, {"x"});
  for (int i = 1; i < 10; ++i)
    all.merge(PoolSummary::of("m" + std::to_string(i), {.busy = 1 - i / 10.0}, {"w", "x"}));
  CHECK(all.weight == 10);
  CHECK(all.mean.busy == Approx(0.55));
  CHECK(all.candidates.size() == 4);
  CHECK(all.candidates.begin()->first == "m6");
  CHECK(all.absent == std::vector<std::string>{"w", "x"});

  wire::Message message({"LIMx", "a"}, {"LIMx", "b"});
  write_summary(message, all);
  const std::string text = wire::encode(message);
  CHECK(read_summary(wire::decode(text)).mean.busy == Approx(0.55));
  std::mt19937 random(2);
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = text;
    damaged[random() % damaged.size()] = " \n:-0e9x"[random() % 8];
    try {
      const PoolSummary read = read_summary(wire::decode(damaged));
      REQUIRE((read.weight >= 1 && read.mean.busy >= 0 && read.candidates.size() <= 4));
    } catch (const wire::Error&) {
      continue;
    }
  }
}

TEST_CASE("a machine speaks for its silent successors until they answer") {
  Membership members("a");
  members.set_roster(std::vector<std::string>{"a", "b", "c", "d", "e"});
  const std::string first = members.successor();
  members.on_silence(first);
  const std::string second = members.successor();
  members.on_silence(second);
  const std::string before = members.predecessor();
  members.on_silence(before);
  CHECK(members.silent_successors() == std::vector{first, second});
  CHECK(members.ring().size() == 2);
  for (int round = 0; round < 3; ++round) members.begin_round();
  CHECK(members.is_present(before));
  CHECK(!members.is_present(second));
  members.on_word(first);
  CHECK(members.successor() == first);
  CHECK(members.silent_successors().empty());
  members.set_absent({"a", "stranger"});
  CHECK(members.is_present("a"));
}
