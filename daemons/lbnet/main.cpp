// lbnet: carries connections between machines, and is the only program that speaks TLS.
#include "daemons/common/presence.hpp"
#include "daemons/common/server.hpp"
#include "daemons/config/local_names.hpp"
#include "daemons/lbnet/customs.hpp"
#include "daemons/lbnet/inbound.hpp"
#include "daemons/lbnet/outbound.hpp"
#include "daemons/lbnet/roster_feed.hpp"

namespace lb::daemons {
namespace {

constexpr Milliseconds kBusyTick{1000};
constexpr Milliseconds kIdleTick{10000};

// Nothing more can be read from the client, not even what it has written already.
void silence(const Fd& client) {
  char block[16384];
  ::shutdown(client.get(), SHUT_RD);
  while (::read(client.get(), block, sizeof block) > 0) continue;
}

class Gateway {
 public:
  explicit Gateway(const Daemon& daemon)
      : daemon_(daemon),
        customs_(daemon),
        tls_(daemon.dir()),
        inbound_(daemon, tls_, [this] { tick_within(kBusyTick); }),
        outbound_(daemon, tls_),
        roster_feed_(daemon),
        server_(daemon, wire::kNetwork, wire::kLargestRequest,
                [this](Session& session, const Sender& sender, const wire::Message& message) {
                  route(session, sender, message);
                }),
        tick_(daemon.loop) {
    daemon.on_new_roster([this] { renew_credentials(); });
    daemon.configure_with([this] {
      customs_.configure();
      renew_credentials();
    });
    tick_within(kBusyTick);
  }

 private:
  void renew_credentials() {
    try {
      tls_ = TlsContext(daemon_.dir());
    } catch (const std::runtime_error& error) {
      log_warning(std::string(error.what()) + "; the old certificate stays in use");
    }
    follow_roster();
  }

  void tick_within(Milliseconds delay) {
    if (next_tick_ <= Clock::now() + delay) return;
    next_tick_ = Clock::now() + delay;
    tick_.after(delay, [this] { tick(); });
  }

  void tick() {
    next_tick_ = Clock::time_point::max();
    inbound_.tick();
    outbound_.tick();
    if (daemon_.dir().is_site()) follow_roster();
    const bool busy = daemon_.dir().is_site() || inbound_.needs_ticks() || outbound_.needs_ticks();
    tick_within(busy ? kBusyTick : kIdleTick);
  }

  void follow_roster() {
    const Roster roster = roster_or_empty(daemon_.dir().pool());
    // A file that cannot be read for a moment must not end running tasks.
    if (roster.members.empty()) return;
    inbound_.expel_all_but(roster);
    outbound_.expel_all_but(roster);
    roster_feed_.tick(roster);
  }

  wire::Message without_sender(wire::Message message) const {
    message.from = {wire::kUser, daemon_.machine()};
    return message;
  }

  // lbrm opens a pipe for the task's user. Root could be anybody in any case.
  static std::string user_of(const Sender& sender, const wire::Message& message) {
    if (message.find("FORx") == nullptr || message.value("FORx") == sender.user) return sender.user;
    if (sender.uid != 0 || message.find("PIPE") == nullptr)
      throw wire::Error("FORx is for lbrm to say");
    return message.value("FORx");
  }

  // Every machine has its part in the ring of loads, wherever its tasks may go.
  bool is_for_ring(const Sender& sender, const wire::Message& message) const {
    if (message.to.component != wire::kLoadManager || message.find("RING") == nullptr) return false;
    return daemon_.dir().is_site() ? sender.user == kManagerAccount
                                   : sender.pid == running_daemon(daemon_.dir(), "lblim");
  }

  // The first message of a connection says where it goes; the rest is carried unread.
  void route(Session& session, const Sender& sender, const wire::Message& message) {
    const std::string user = user_of(sender, message);
    const bool at_site = daemon_.dir().is_site();
    const bool for_roster =
        at_site && sender.uid == ::geteuid() && message.to.component == wire::kNetwork;
    const std::string reason =
        for_roster || is_for_ring(sender, message) ? "" : customs_.prohibition(message, user);
    if (!reason.empty() && !is_bare_enquiry(message))
      return server_.refuse(session, wire::kForbidden, reason);
    if (at_site && user != kManagerAccount && !for_roster &&
        outbound_.passages_of(user) >= kMostConnectionsPerUser) {
      return server_.refuse(session, wire::kUnreached, too_many_connections(user));
    }

    const wire::Section* wait = message.find("WAIT");
    const Opening opening{
        message.to.component, user, customs_.silence(),
        std::chrono::seconds(wait != nullptr ? wait->head.number<uint16_t>(0) : 0)};
    auto [local, rest] = session.detach().release();
    std::string first_bytes = wire::encode(message) + rest;
    if (!reason.empty()) {
      silence(local);
      first_bytes = wire::encode(without_sender(message));
    }
    tick_within(kBusyTick);
    outbound_.carry({lower_case(message.to.machine),
                     opening,
                     std::move(local),
                     std::move(first_bytes),
                     {server_.address(), message.from}});
  }

  const Daemon& daemon_;
  Customs customs_;
  TlsContext tls_;
  Inbound inbound_;
  Outbound outbound_;
  RosterFeed roster_feed_;
  Server server_;
  Timer tick_;
  Clock::time_point next_tick_ = Clock::time_point::max();
};

}  // namespace
}  // namespace lb::daemons

int main(int argc, char** argv) {
  using namespace lb::daemons;
  return run_daemon<Gateway>(argc, argv,
                             {"lbnet", "Carries the pool's connections over TLS.", kSendFile});
}
