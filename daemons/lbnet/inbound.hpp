#pragma once

#include <list>

#include "daemons/common/daemon.hpp"
#include "daemons/lbnet/tunnel.hpp"

namespace lb::daemons {

// The TCP port, and the tunnels that other machines have dialled. They reach lbrm and lblim only.
class Inbound {
 public:
  Inbound(const Daemon& daemon, const TlsContext& tls, Action on_passage);

  bool needs_ticks() const;
  void tick();
  void expel_all_but(const Roster& roster);

 private:
  struct Guest {
    std::optional<Tunnel> tunnel;
    bool admitted = false;
    bool broken = false;
  };

  void make_room();
  void accept(Fd socket);
  void admit(Guest& guest) const;
  void deliver(Tunnel& tunnel, const Opening& opening) const;

  const Daemon& daemon_;
  const TlsContext& tls_;
  Action on_passage_;
  std::list<Guest> guests_;
  Acceptor acceptor_;
  Clock::time_point next_warning_;
};

}  // namespace lb::daemons
