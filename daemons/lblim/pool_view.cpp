#include "daemons/lblim/pool_view.hpp"

#include <utility>

#include "daemons/lblim/news.hpp"

namespace lb::daemons {

using Way = LoadExchange::Way;

void PoolView::configure(const SendConfig& config, bool sends, const Roster& roster) {
  std::vector<std::string> usable;
  for (const Member& member : roster.members) {
    if (sends && member.name != daemon_.machine() && config.allows(member.name))
      usable.push_back(member.name);
  }
  std::ranges::sort(usable);
  const Way way = config.loads.way;
  const bool has_ring =
      way == Way::kRing || (way == Way::kBySize && roster.members.size() > kMostNeighbours);
  // A machine that may use only a few others follows those, and serves the ring as well.
  const bool follows = !has_ring || (way == Way::kBySize && usable.size() < kMostNeighbours);
  audience_ = has_ring ? kMostNeighbours : roster.members.size();
  configure_beacon(config.loads);
  configure_ring(has_ring ? std::optional(config.loads.scheme) : std::nullopt, roster);
  const std::vector<std::string> none;
  follow(follows ? usable : none);
  if (std::exchange(through_ring_, follows ? none : usable) != through_ring_) on_news_();
}

void PoolView::configure_beacon(const LoadExchange& exchange) {
  if (std::exchange(exchange_, exchange) == exchange && problem_.empty()) return;
  // They may be waiting for datagrams that will no longer be heard.
  if (beacon_) follow({});
  beacon_.reset();
  problem_.clear();
  if (exchange.way != Way::kBroadcast) return;
  try {
    beacon_.emplace(daemon_.loop, exchange, [this](const Datagram& datagram) {
      const auto sender = neighbours_.find(datagram.message.from.machine);
      if (sender != neighbours_.end()) sender->second.on_datagram(datagram);
    });
  } catch (const std::runtime_error& error) {
    problem_ = std::string(error.what()) + "; loads go point to point";
  }
}

void PoolView::configure_ring(std::optional<Scheme> scheme, const Roster& roster) {
  if (ring_ && ring_->scheme() != scheme) ring_.reset();
  if (!scheme) return;
  if (!ring_) {
    const Action on_news = [this] { on_ring_news(); };
    ring_ = scheme == Scheme::kJelasity ? make_gossip_aggregator(daemon_, on_news)
                                        : make_level_aggregator(daemon_, *scheme, on_news);
    ring_->set_own_load(own_load_);
    ring_has_closed_ = false;
  }
  std::vector<std::string> names;
  for (const Member& member : roster.members) names.push_back(member.name);
  ring_->set_roster(names);
}

void PoolView::follow(const std::vector<std::string>& machines) {
  const auto unwanted = [&](const auto& entry) {
    return !std::ranges::binary_search(machines, entry.first);
  };
  std::erase_if(neighbours_, unwanted);
  if (std::erase_if(reported_, unwanted) > 0) on_news_();
  for (const std::string& name : machines)
    neighbours_.try_emplace(name, daemon_, name, std::bind_front(&PoolView::on_report, this, name));
}

void PoolView::on_report(const std::string& machine, const std::optional<Load>& load) {
  const auto known = reported_.find(machine);
  const bool matters = known == reported_.end() || !load
                           ? (known != reported_.end()) != load.has_value()
                           : is_at_work(*load) || is_news(known->second, *load, true);
  load ? void(reported_[machine] = *load) : void(reported_.erase(machine));
  if (matters) on_news_();
}

// Until the ring has first accounted for everybody, nothing says that the rest are there.
void PoolView::on_ring_news() {
  constexpr uint64_t kMostRoundsToClose = 8;
  ring_has_closed_ |= ring_->has_counted_all() || ring_->rounds() >= kMostRoundsToClose;
  on_news_();
}

// Each machine then hears about one report a second, whatever the pool's size; or half as many if
// it has their signatures to check.
std::chrono::seconds PoolView::quiet_period() const {
  const size_t seconds = std::clamp<size_t>(audience_, 5, 30) * (beacon_ ? 2 : 1);
  return std::chrono::seconds(seconds);
}

void PoolView::set_own_load(const Load& load) {
  own_load_ = load;
  if (ring_) ring_->set_own_load(load);
}

void PoolView::broadcast(const wire::Message& report) {
  if (beacon_) beacon_->send(report);
}

void PoolView::introduce(wire::Message& report) const {
  if (beacon_) beacon_->introduce(report);
}

void PoolView::on_ring_message(Session& session, const std::string& machine,
                               const wire::Message& message) {
  if (!ring_) throw wire::Error("this machine's LOADS has no ring");
  ring_->on_message(session, machine, message);
}

Loads PoolView::loads() const {
  if (!ring_) return reported_;
  Loads loads = reported_;
  for (const auto& [name, load] : ring_->knowledge().candidates) {
    if (std::ranges::binary_search(through_ring_, name) && ring_->is_present(name))
      loads.emplace(name, load);
  }
  return loads;
}

void PoolView::describe_ring(wire::Message& reply) const {
  if (!ring_) return;
  write_mean(reply, ring_->knowledge().pool);
  reply.add("RING", kSchemeNames[static_cast<int>(ring_->scheme())], ring_->rounds(),
            ring_->messages_sent());
}

void PoolView::name_the_rest(wire::Message& reply) const {
  if (!ring_ || !ring_has_closed_) return;
  wire::Line& names = reply.add("REST").head;
  for (const std::string& name : through_ring_) {
    if (ring_->is_present(name) && !ring_->knowledge().candidates.contains(name)) names.add(name);
  }
}

}  // namespace lb::daemons
