#include "daemons/lbnet/outbound.hpp"

#include <poll.h>

#include <utility>

#include "base/descriptors.hpp"
#include "daemons/config/roster.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

using std::chrono::seconds;

constexpr size_t kMostWarm = 64;
// A running task is heard of every second.
constexpr Milliseconds kLivelyFor{2500};
constexpr seconds kShortestDial{4};

void turn_back(const Departure& departure, std::string_view kind, const std::string& text) {
  wire::send_some(
      departure.local.get(),
      wire::encode(wire::error_message(departure.reply.from, departure.reply.to, kind, text)));
}

void depart(Tunnel& tunnel, Departure departure) {
  tunnel.open(departure.opening, std::move(departure.local), departure.first_bytes,
              std::move(departure.reply));
}

}  // namespace

// Once a request is on its way, a failure leaves it unknown whether the task ran. So a warm tunnel
// is used at once only if its far end has just been heard; any other finds out first.
void Outbound::carry(Departure departure) {
  // A client that has hung up counts on its request never starting.
  if (departure.opening.is_request() && (events_now(departure.local.get(), 0) & POLLHUP) != 0)
    return;
  std::vector<Routes::iterator>& warm = peers_[departure.machine].warm;
  while (!warm.empty()) {
    Route& route = *warm.back();
    Tunnel& tunnel = *route.tunnel;
    warm.pop_back();
    const remote::MachineDir& dir = daemon_.dir();
    if (dir.is_site() && !tunnel.check_against(roster_or_empty(dir.pool()))) continue;
    if (!tunnel.is_sound()) continue;
    if (tunnel.is_fresh()) return depart(tunnel, std::move(departure));
    route.waiting = std::move(departure);
    route.began = Clock::now();
    route.was_warm = true;
    return tunnel.probe();
  }
  dial(std::move(departure));
}

void Outbound::dial(Departure departure) {
  const Roster roster = roster_or_empty(daemon_.dir().pool());
  const Member* member = roster.find(departure.machine);
  if (roster.members.empty())
    return turn_back(departure, wire::kUnreached, "lbnet cannot read the list of machines");
  if (member == nullptr)
    return turn_back(departure, wire::kForbidden, "the pool has no such machine");
  const auto route = routes_.emplace(routes_.end());
  route->machine = departure.machine;
  route->waiting = std::move(departure);
  std::vector<std::string> addresses = roster.addresses_of(*member);
  const auto proven = std::ranges::find(addresses, peers_[route->machine].address);
  if (proven != addresses.end()) std::rotate(addresses.begin(), proven, proven + 1);
  route->dial.emplace(daemon_.loop, std::move(addresses), member->port,
                      [this, route](Fd socket, const std::string& outcome) {
                        if (!socket) return retire(route, outcome);
                        peers_[route->machine].address = outcome;
                        on_connected(route, std::move(socket));
                      });
}

void Outbound::on_connected(Routes::iterator route, Fd socket) {
  route->dial.reset();
  route->tunnel.emplace(
      daemon_.loop, tls_, std::move(socket), true,
      Tunnel::Handlers{
          [this, route](Tunnel& /*tunnel*/) { on_free(route); }, nullptr,
          [this, route](Tunnel& /*tunnel*/, const std::string& cause) { retire(route, cause); }});
}

void Outbound::on_free(Routes::iterator route) {
  Tunnel& tunnel = *route->tunnel;
  if (tunnel.peer() != route->machine)
    return tunnel.break_off("the certificate there is for " + tunnel.peer());
  if (route->waiting && !tunnel.check_against(roster_or_empty(daemon_.dir().pool()))) return;
  // In TLS 1.3 the far end judges our certificate only after our handshake has ended. A request
  // that it turned away unread would look like one that was lost while it ran.
  if (std::exchange(route->is_new, false) && route->waiting && route->waiting->opening.is_request())
    return tunnel.probe();
  Peer& peer = peers_[route->machine];
  peer.last_heard = std::max(peer.last_heard, tunnel.last_heard());
  if (route->waiting) {
    depart(tunnel, *std::exchange(route->waiting, std::nullopt));
  } else if (peer.warm.size() < kMostWarm) {
    peer.warm.push_back(route);
  } else {
    tunnel.break_off("it is not needed");
  }
}

void Outbound::retire(Routes::iterator route, const std::string& cause) {
  if (std::exchange(route->retired, true)) return;
  // The machine may only have restarted.
  if (route->waiting && route->was_warm && Clock::now() - route->began < kShortestDial) {
    dial(std::move(*route->waiting));
  } else if (route->waiting) {
    turn_back(*route->waiting, wire::kUnreached, "it cannot be reached: " + cause);
  }
  route->waiting.reset();
  route->dial.reset();
  std::erase(peers_[route->machine].warm, route);
  daemon_.loop.post([this, route] { routes_.erase(route); });
}

bool Outbound::is_lively(const std::string& machine) {
  const auto found = peers_.find(machine);
  return found != peers_.end() && Clock::now() - found->second.last_heard < kLivelyFor;
}

void Outbound::expel_all_but(const Roster& roster) {
  for (Route& route : routes_) {
    if (!route.retired && !route.waiting) route.tunnel->check_against(roster);
  }
}

size_t Outbound::passages_of(const std::string& user) const {
  return std::ranges::count_if(routes_, [&](const Route& route) {
    return route.waiting ? route.waiting->opening.user == user
                         : !route.retired && route.tunnel->serves(user);
  });
}

bool Outbound::needs_ticks() const {
  return std::ranges::any_of(routes_, [](const Route& route) {
    return !route.retired && (route.waiting || route.tunnel->needs_ticks());
  });
}

void Outbound::tick() {
  for (Route& route : routes_) {
    if (route.retired || route.waiting) continue;
    route.tunnel->tick();
    Clock::time_point& heard = peers_[route.machine].last_heard;
    heard = std::max(heard, route.tunnel->last_heard());
  }
  for (auto route = routes_.begin(); route != routes_.end(); ++route) {
    if (route->retired) continue;
    const bool lively = is_lively(route->machine);
    // A machine that talks to us is only slow, and gets as long as any silence.
    const bool overdue =
        route->waiting &&
        Clock::now() - route->began >
            (lively ? route->waiting->opening.silence + kShortestDial : kShortestDial);
    if (!overdue) continue;
    route->tunnel ? route->tunnel->break_off("no answer") : retire(route, "no answer");
  }
}

}  // namespace lb::daemons
