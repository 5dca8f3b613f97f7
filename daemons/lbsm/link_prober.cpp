#include "daemons/lbsm/link_prober.hpp"

#include "daemons/common/load_feed.hpp"

namespace lb::daemons {
namespace {

// The first of each size warms the connection up. Of several, the quickest was disturbed least.
constexpr size_t kSmallEchoes = 4;
constexpr size_t kLargeEchoes = 2;
// The others of a group are taken to be like these.
constexpr size_t kMostInGroup = 32;
constexpr std::chrono::seconds kPatience{20};
constexpr std::chrono::seconds kRenewalPeriod{30};
constexpr Milliseconds kPause{20};
constexpr Milliseconds kIdlePause{2000};

}  // namespace

void LinkProber::configure(const SendConfig& config) {
  session_.reset();
  timer_.cancel();
  tried_.clear();
  groups_ = config.groups;
  next_renewal_ = Clock::now() + kRenewalPeriod;
  if (config.policy == PolicyKind::kHsweb) timer_.after(kPause, [this] { begin(); });
}

// One that has not been tried, or now and then the one that was tried longest ago.
std::optional<std::string> LinkProber::next_machine() {
  const std::vector<std::string> machines = list_machines_();
  const auto is_gone = [&](const auto& entry) { return !contains(machines, entry.first); };
  std::erase_if(tried_, is_gone);
  std::erase_if(links_, is_gone);
  std::map<std::string, size_t> tried_in_group;
  for (const auto& [machine, when] : tried_) ++tried_in_group[groups_[machine]];
  for (const std::string& machine : machines) {
    if (!tried_.contains(machine) && tried_in_group[groups_[machine]] < kMostInGroup)
      return machine;
  }
  if (tried_.empty() || Clock::now() < next_renewal_) return std::nullopt;
  next_renewal_ = Clock::now() + kRenewalPeriod;
  return std::ranges::min_element(tried_, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

void LinkProber::begin() {
  const auto machine = next_machine();
  Fd socket = machine ? wire::connect_to(daemon_.dir().socket("lbnet")) : Fd();
  if (!socket) return timer_.after(kIdlePause, [this] { begin(); });
  machine_ = *machine;
  tried_[machine_] = Clock::now();
  seconds_.clear();
  session_ = std::make_shared<Session>(
      daemon_.loop, std::move(socket), wire::kLargestQuery,
      Session::Handlers{
          [this](Session& /*session*/, const wire::Message& reply) {
            reply.require("ECHO");
            on_echo();
          },
          [](Session& session, const std::string& /*cause*/) { session.close(); },
          [this](Session& /*session*/) { timer_.after(kPause, [this] { begin(); }); }});
  timer_.after(kPatience, [this] { session_->close(); });
  ask();
}

void LinkProber::ask() {
  wire::Message query({wire::kSendManager, daemon_.machine()}, {wire::kLoadManager, machine_});
  query.add("ECHO", seconds_.size() < kSmallEchoes ? 0 : kLargestEcho);
  asked_ = Clock::now();
  session_->send(query);
}

void LinkProber::on_echo() {
  seconds_.push_back(seconds_between(asked_, Clock::now()));
  seconds_.size() < kSmallEchoes + kLargeEchoes ? ask() : finish();
}

void LinkProber::finish() {
  const std::span all(seconds_);
  const double round_trip = std::ranges::min(all.first(kSmallEchoes));
  const double transfer = std::max(std::ranges::min(all.subspan(kSmallEchoes)) - round_trip, 1e-4);
  const Link link{round_trip / 2, static_cast<double>(kLargestEcho) / transfer};
  if (links_.insert_or_assign(machine_, link).second) {
    log_info("the link to " + machine_ + " has a latency of " +
             std::to_string(static_cast<int64_t>(link.latency * 1e6)) + " us, and carries " +
             std::to_string(static_cast<int64_t>(link.bandwidth / 1e3)) + " kB/s");
  }
  session_->close();
}

}  // namespace lb::daemons
