#include "daemons/lblim/aggregator.hpp"

#include <utility>

namespace lb::daemons {
namespace {

constexpr Milliseconds kShortestPeriod{1000};
// Well within the minute after which a daemon closes a silent connection.
constexpr Milliseconds kLongestPeriod{20000};
// A machine that is cut off must not try all the others at once.
constexpr int kNewSuccessorsInRound = 4;
constexpr Milliseconds kStartOfMachine{40};
constexpr std::string_view kGreeting = "hello";

}  // namespace

Aggregator::Aggregator(const Daemon& daemon, Scheme scheme, Action on_news)
    : daemon_(daemon),
      scheme_(scheme),
      on_news_(std::move(on_news)),
      members_(daemon.machine()),
      partners_(daemon, {std::bind_front(&Aggregator::on_reply, this),
                         std::bind_front(&Aggregator::on_loss, this)}),
      period_(kShortestPeriod),
      next_round_(daemon.loop) {
  next_round_.after({}, [this] { enter(); });
}

// While a pool starts, most machines are not up yet. To try one after another would cost a
// handshake each, and keep them from starting. So the first round waits, unless others have had
// theirs.
void Aggregator::enter() {
  constexpr size_t kMostWaitedFor = 256;
  greet(members_.predecessor());
  const auto others = static_cast<int>(std::min(members_.ring().size() - 1, kMostWaitedFor));
  next_round_.after(kStartOfMachine * others, [this] { begin_round(); });
}

void Aggregator::on_word(const std::string& machine, const wire::Line& head) {
  if (members_.on_word(machine)) hurry();
  const bool has_begun = head.word(0) != kGreeting || head.flag(1);
  if (rounds_ == 0 && has_begun) next_round_.after({}, [this] { begin_round(); });
}

void Aggregator::set_roster(std::span<const std::string> names) {
  if (members_.set_roster(names)) hurry();
}

void Aggregator::set_own_load(const Load& load) {
  if (std::exchange(own_load_, load) != load) hurry();
}

PoolSummary Aggregator::own_summary() const {
  return PoolSummary::of(daemon_.machine(), own_load_, members_.silent_successors());
}

void Aggregator::hurry() {
  if (std::exchange(period_, kShortestPeriod) != kShortestPeriod && !in_round_) plan_round();
}

void Aggregator::plan_round() {
  const auto left = round_began_ + period_ - Clock::now();
  next_round_.after(std::max(std::chrono::ceil<Milliseconds>(left), {}), [this] { begin_round(); });
}

void Aggregator::begin_round() {
  next_round_.cancel();
  in_round_ = true;
  round_began_ = Clock::now();
  period_ = std::min(2 * period_, kLongestPeriod);
  awaited_.clear();
  members_.begin_round();
  partners_.close_unused();
  ++rounds_;
  // A machine that is taken to be gone tells the one that says so.
  if (contains(knowledge_.pool.absent, daemon_.machine())) greet(members_.predecessor());
  for (const std::string& machine : members_.silent_successors()) greet(machine);
  greet(members_.successor());
  greetings_left_ = kNewSuccessorsInRound;
  run_round();
}

void Aggregator::end_round(Knowledge knowledge) {
  if (members_.set_absent(knowledge.pool.absent)) hurry();
  in_round_ = false;
  plan_round();
  knowledge_ = std::move(knowledge);
  on_news_();
}

wire::Message Aggregator::message_to(const std::string& machine, std::string_view kind,
                                     uint64_t number) const {
  wire::Message message({wire::kLoadManager, daemon_.machine()}, {wire::kLoadManager, machine});
  message.add("RING", kind, number);
  return message;
}

void Aggregator::greet(const std::string& machine) {
  if (machine == daemon_.machine()) return;
  ++messages_sent_;
  partners_.send(message_to(machine, kGreeting, rounds_ > 0), true);
}

void Aggregator::send_exchange(const std::string& machine, uint64_t step,
                               const PoolSummary& summary) {
  wire::Message message = message_to(machine, kSchemeNames[static_cast<int>(scheme_)], step);
  write_summary(message, summary);
  const bool wants_reply = scheme_ != Scheme::kAsymmetric;
  if (wants_reply) awaited_ = machine;
  ++messages_sent_;
  partners_.send(message, wants_reply);
}

void Aggregator::on_message(Session& session, const std::string& machine,
                            const wire::Message& message) {
  const wire::Line& head = message.require("RING").head;
  wire::Message reply = message.reply();
  if (head.word(0) == kGreeting) {
    reply.add("RING", kGreeting, rounds_ > 0);
  } else if (head.choice<Scheme>(0, kSchemeNames) == scheme_) {
    on_exchange(machine, head.number<uint32_t>(1), read_summary(message), reply);
  } else {
    throw wire::Error("this machine's LOADS has another scheme");
  }
  on_word(machine, head);
  if (reply.sections.empty()) return;
  ++messages_sent_;
  session.send(reply);
}

void Aggregator::on_reply(const std::string& machine, const wire::Message& reply) {
  on_word(machine, reply.require("RING").head);
  if (machine != awaited_ || reply.value("RING") == kGreeting) return;
  // A reply that makes no sense ends the connection, and is awaited until then.
  if (reply.find("MEAN") != nullptr) read_summary(reply);
  reply.require("RING").head.number<uint32_t>(1);
  awaited_.clear();
  on_answer(&reply);
}

void Aggregator::on_loss(const std::string& machine) {
  const bool was_successor = machine == members_.successor();
  if (rounds_ == 0) return;
  if (members_.on_silence(machine)) hurry();
  if (was_successor && greetings_left_-- > 0) greet(members_.successor());
  if (machine != awaited_) return;
  awaited_.clear();
  on_answer(nullptr);
}

}  // namespace lb::daemons
