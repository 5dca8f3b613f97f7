#pragma once

#include <list>

#include "daemons/lbnet/dial.hpp"

namespace lb::daemons {

// Dials a machine's addresses in their order, but gives each only a short lead over the next, since
// some may swallow packets. The first to answer wins. It may be destroyed at any time, also by
// `done`.
class AddressRace {
 public:
  // Gets the winning address, or without a socket why the first address failed.
  using Done = std::function<void(Fd socket, const std::string& address_or_failure)>;

  AddressRace(EventLoop& loop, std::vector<std::string> addresses, uint16_t port, Done done);

 private:
  void start_next();
  void on_outcome(size_t index, Fd socket, const std::string& failure);

  EventLoop& loop_;
  std::vector<std::string> addresses_;
  uint16_t port_;
  Done done_;
  std::list<Dial> dials_;
  size_t failures_ = 0;
  std::string failure_;
  Timer lead_;
};

}  // namespace lb::daemons
