#pragma once

#include "daemons/config/scheme.hpp"
#include "daemons/lblim/partners.hpp"
#include "daemons/policy/aggregation/membership.hpp"
#include "daemons/policy/aggregation/pool_summary.hpp"

namespace lb::daemons {

// This machine's part in aggregating the loads on a ring. Rounds follow each other closely while
// anything changes, and ever more slowly while nothing does. A subclass runs one scheme's round.
class Aggregator {
 public:
  // What the last round found.
  struct Knowledge {
    PoolSummary pool;
    Loads candidates;  // of the whole pool, and of its parts
  };

  Aggregator(const Aggregator&) = delete;
  Aggregator& operator=(const Aggregator&) = delete;
  virtual ~Aggregator() = default;

  Scheme scheme() const { return scheme_; }
  void set_roster(std::span<const std::string> names);
  void set_own_load(const Load& load);
  // From another machine's LIM. Throws wire::Error.
  void on_message(Session& session, const std::string& machine, const wire::Message& message);

  const Knowledge& knowledge() const { return knowledge_; }
  bool is_present(const std::string& machine) const { return members_.is_present(machine); }
  bool has_counted_all() const {
    return knowledge_.pool.weight == static_cast<double>(members_.ring().size());
  }
  uint64_t rounds() const { return rounds_; }
  uint64_t messages_sent() const { return messages_sent_; }

 protected:
  Aggregator(const Daemon& daemon, Scheme scheme, Action on_news);

  // It must lead to end_round().
  virtual void run_round() = 0;
  // `step` is a level or an epoch.
  virtual void on_exchange(const std::string& machine, uint64_t step, PoolSummary summary,
                           wire::Message& reply) = 0;
  // To send_exchange(). No message means that none will come.
  virtual void on_answer(const wire::Message* answer) = 0;

  void begin_round();
  void send_exchange(const std::string& machine, uint64_t step, const PoolSummary& summary);
  void end_round(Knowledge knowledge);
  // Something has changed, so the next round is to come soon.
  void hurry();
  PoolSummary own_summary() const;
  const Membership& members() const { return members_; }
  RingId own_id() const { return ring_id(daemon_.machine()); }

 private:
  wire::Message message_to(const std::string& machine, std::string_view kind,
                           uint64_t number) const;
  void enter();
  void on_word(const std::string& machine, const wire::Line& head);
  void greet(const std::string& machine);
  void on_reply(const std::string& machine, const wire::Message& reply);
  void on_loss(const std::string& machine);
  void plan_round();

  const Daemon& daemon_;
  Scheme scheme_;
  Action on_news_;
  Membership members_;
  Load own_load_;
  Knowledge knowledge_;
  Partners partners_;
  std::string awaited_;  // whose answer the round waits for
  int greetings_left_ = 0;
  bool in_round_ = false;
  Clock::time_point round_began_;
  Milliseconds period_;
  Timer next_round_;
  uint64_t rounds_ = 0;
  uint64_t messages_sent_ = 0;
};

// `on_news` is called after each round.
std::unique_ptr<Aggregator> make_level_aggregator(const Daemon& daemon, Scheme scheme,
                                                  Action on_news);
std::unique_ptr<Aggregator> make_gossip_aggregator(const Daemon& daemon, Action on_news);

}  // namespace lb::daemons
