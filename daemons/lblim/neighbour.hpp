#pragma once

#include "daemons/common/daemon.hpp"
#include "daemons/common/load_feed.hpp"
#include "daemons/lblim/beacon.hpp"

namespace lb::daemons {

// Another machine whose own reports this one follows. They come by way of lbnet, and name the key
// of its broadcasts if it makes any. For as long as those arrive, the connection is closed.
class Neighbour {
 public:
  // `on_load` gets no value when the machine is lost.
  Neighbour(const Daemon& daemon, std::string name,
            std::function<void(std::optional<Load>)> on_load);
  Neighbour(const Neighbour&) = delete;
  Neighbour& operator=(const Neighbour&) = delete;

  // Takes no load from one that is forged, or no newer than what has been heard. Throws
  // wire::Error.
  void on_datagram(const Datagram& datagram);

 private:
  void connect();
  void pass_on(const Loads& loads) const;

  const Daemon& daemon_;
  std::string name_;
  std::function<void(std::optional<Load>)> on_load_;
  std::optional<LoadFeed> feed_;
  std::string key_;
  uint64_t newest_ = 0;
  Timer silence_;
};

}  // namespace lb::daemons
