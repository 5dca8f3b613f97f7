#include "daemons/lbnet/inbound.hpp"

#include <cstring>
#include <utility>

#include "daemons/config/guarded_files.hpp"
#include "daemons/lbnet/dial.hpp"
#include "daemons/lbnet/roster_feed.hpp"
#include "remote/wire/codec.hpp"

namespace lb::daemons {
namespace {

Fd open_port(const remote::MachineDir& dir) {
  const Roster roster = load_roster(dir.pool()).value_or(Roster());
  const Member* self = roster.find(dir.machine());
  if (self == nullptr)
    throw std::runtime_error(dir.machine() + " is not in " + dir.pool_file(kRosterFile));
  Listener listener = listen_on(roster.loopback, self->port);
  if (!dir.is_site()) {
    install_file(dir.file(kPortFile), std::to_string(listener.port));
  } else if (listener.port != self->port) {
    throw std::runtime_error("the pool's port, " + std::to_string(self->port) + ", is in use");
  }
  log_info("listening on port " + std::to_string(listener.port));
  return std::move(listener.socket);
}

}  // namespace

Inbound::Inbound(const Daemon& daemon, const TlsContext& tls, Action on_passage)
    : daemon_(daemon),
      tls_(tls),
      on_passage_(std::move(on_passage)),
      acceptor_(daemon.loop, open_port(daemon.dir()),
                [this](Fd socket) { accept(std::move(socket)); }) {}

// The stranger that has waited longest gives way, so that strangers cannot lock members out.
void Inbound::make_room() {
  constexpr ptrdiff_t kMostStrangers = 2048;
  const auto is_stranger = [](const Guest& guest) { return !guest.admitted && !guest.broken; };
  if (std::ssize(guests_) < kMostStrangers ||
      std::ranges::count_if(guests_, is_stranger) < kMostStrangers)
    return;
  std::ranges::find_if(guests_, is_stranger)->tunnel->break_off("too many are half open");
}

void Inbound::accept(Fd socket) {
  make_room();
  tune_connection(socket.get());
  const auto guest = guests_.emplace(guests_.end());
  const auto on_broken = [this, guest](Tunnel& /*tunnel*/, const std::string& cause) {
    guest->broken = true;
    // Strangers must not be able to fill the log.
    if (!guest->admitted && Clock::now() >= next_warning_) {
      next_warning_ = Clock::now() + std::chrono::minutes(1);
      log_warning("turned a connection away: " + cause);
    }
    daemon_.loop.post([this, guest] { guests_.erase(guest); });
  };
  guest->tunnel.emplace(
      daemon_.loop, tls_, std::move(socket), false,
      Tunnel::Handlers{[this, guest](Tunnel& /*tunnel*/) { admit(*guest); },
                       [this](Tunnel& tunnel, const Opening& opening) { deliver(tunnel, opening); },
                       on_broken});
}

// A machine that has left the pool still has its certificate.
void Inbound::admit(Guest& guest) const {
  if (guest.admitted) return;
  guest.admitted = guest.tunnel->check_against(roster_or_empty(daemon_.dir().pool()));
}

void Inbound::deliver(Tunnel& tunnel, const Opening& opening) const {
  on_passage_();
  const wire::Address self(wire::kNetwork, daemon_.machine());
  const auto decline = [&](std::string_view kind, const std::string& text) {
    tunnel.decline(
        opening, wire::encode(wire::error_message(self, {wire::kUser, tunnel.peer()}, kind, text)));
  };
  // A revocation holds for a warm tunnel at once, and not only from the next tick.
  if (daemon_.dir().is_site() && !tunnel.is_in(roster_or_empty(daemon_.dir().pool())))
    return decline(wire::kForbidden, "this machine's certificate is revoked");
  if (opening.component == wire::kNetwork && daemon_.dir().is_site())
    return tunnel.decline(opening, roster_reply(daemon_.dir()));
  if (opening.component != wire::kReceiveManager && opening.component != wire::kLoadManager) {
    return decline(wire::kForbidden, "only LBRM and LIMx can be reached from another machine");
  }
  const std::string name = opening.component == wire::kReceiveManager ? "lbrm" : "lblim";
  Fd local = wire::connect_to(daemon_.dir().socket(name));
  if (!local && errno != ENOENT && errno != ECONNREFUSED)
    return decline(wire::kUnreached, "its " + name + " cannot be reached: " + std::strerror(errno));
  if (!local && !is_meant_to_run(daemon_.dir(), name))
    return decline(wire::kForbidden, "it only sends, by its lbrc");
  if (!local) return decline(wire::kUnreached, "its " + name + " is not running");
  wire::Message introduction(self, {opening.component, daemon_.machine()});
  introduction.add("PEER", tunnel.peer(), opening.user);
  tunnel.accept(opening, std::move(local), wire::encode(introduction));
}

void Inbound::expel_all_but(const Roster& roster) {
  for (Guest& guest : guests_) {
    if (guest.admitted) guest.tunnel->check_against(roster);
  }
}

bool Inbound::needs_ticks() const {
  return std::ranges::any_of(guests_,
                             [](const Guest& guest) { return guest.tunnel->needs_ticks(); });
}

void Inbound::tick() {
  for (Guest& guest : guests_) guest.tunnel->tick();
}

}  // namespace lb::daemons
