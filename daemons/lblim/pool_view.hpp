#pragma once

#include "daemons/config/roster.hpp"
#include "daemons/lblim/aggregator.hpp"
#include "daemons/lblim/neighbour.hpp"

namespace lb::daemons {

// What this machine knows of the others' loads, by whichever way LOADS and the pool's size call
// for.
class PoolView {
 public:
  // Beyond this many machines, all-to-all reports cost too much.
  static constexpr size_t kMostNeighbours = 32;

  // `on_news` is called when a scheduler should hear again.
  PoolView(const Daemon& daemon, Action on_news) : daemon_(daemon), on_news_(std::move(on_news)) {}

  // `sends` is false for a machine that only receives.
  void configure(const SendConfig& config, bool sends, const Roster& roster);
  // When this machine's load has changed enough to tell.
  void set_own_load(const Load& load);
  void broadcast(const wire::Message& report);
  // From another machine's LIM. Throws wire::Error.
  void on_ring_message(Session& session, const std::string& machine, const wire::Message& message);

  // Of the machines that may be used and whose own loads are known.
  Loads loads() const;
  // Adds MEAN and RING if there is a ring.
  void describe_ring(wire::Message& reply) const;
  // Adds REST: the living machines that may be used and that loads() leaves out.
  void name_the_rest(wire::Message& reply) const;
  void introduce(wire::Message& report) const;
  // Between the reports of an idle machine.
  std::chrono::seconds quiet_period() const;
  const std::string& problem() const { return problem_; }

 private:
  void configure_beacon(const LoadExchange& exchange);
  void configure_ring(std::optional<Scheme> scheme, const Roster& roster);
  void follow(const std::vector<std::string>& machines);
  void on_report(const std::string& machine, const std::optional<Load>& load);
  void on_ring_news();

  const Daemon& daemon_;
  Action on_news_;
  LoadExchange exchange_;
  Load own_load_;
  size_t audience_ = 0;  // how many machines may hear this one
  std::string problem_;
  Loads reported_;
  std::map<std::string, Neighbour> neighbours_;
  std::optional<Beacon> beacon_;
  std::unique_ptr<Aggregator> ring_;
  std::vector<std::string>
      through_ring_;  // in order: the machines that may be used, if not followed
  bool ring_has_closed_ = false;
};

}  // namespace lb::daemons
