#pragma once

#include <list>
#include <map>

#include "daemons/common/daemon.hpp"
#include "daemons/lbnet/address_race.hpp"
#include "daemons/lbnet/tunnel.hpp"

namespace lb::daemons {

// A local connection that is to be carried to another machine.
struct Departure {
  std::string machine;
  Opening opening;
  Fd local;
  std::string first_bytes;
  wire::Message reply;  // the envelope for an error
};

// The tunnels that this machine has dialled. Free ones are kept warm.
class Outbound {
 public:
  Outbound(const Daemon& daemon, const TlsContext& tls) : daemon_(daemon), tls_(tls) {}

  void carry(Departure departure);
  bool needs_ticks() const;
  void tick();
  void expel_all_but(const Roster& roster);
  size_t passages_of(const std::string& user) const;

 private:
  struct Route {
    std::string machine;
    std::optional<Departure> waiting;  // until the tunnel is ready
    Clock::time_point began = Clock::now();
    std::optional<AddressRace> dial;
    std::optional<Tunnel> tunnel;
    bool is_new = true;
    bool was_warm = false;
    bool retired = false;
  };
  using Routes = std::list<Route>;

  struct Peer {
    std::vector<Routes::iterator> warm;
    Clock::time_point last_heard;
    std::string address;  // at which it last answered
  };

  void dial(Departure departure);
  void on_connected(Routes::iterator route, Fd socket);
  void on_free(Routes::iterator route);
  void retire(Routes::iterator route, const std::string& cause);
  bool is_lively(const std::string& machine);

  const Daemon& daemon_;
  const TlsContext& tls_;
  Routes routes_;
  std::map<std::string, Peer> peers_;
};

}  // namespace lb::daemons
