// Making and taking TCP connections.
#pragma once

#include <optional>

#include "daemons/common/event_loop.hpp"

namespace lb::daemons {

struct Listener {
  Fd socket;
  uint16_t port = 0;
};

// On the wished-for port if that is free, else on any. Throws std::system_error.
Listener listen_on(bool loopback_only, uint16_t wished_port);
void tune_connection(int socket);

// Tries each address of a host in turn. It may be destroyed at any time, also by `done`.
class Dial {
 public:
  using Done = std::function<void(Fd socket, const std::string& failure)>;

  Dial(EventLoop& loop, const std::string& host, uint16_t port, Done done);

 private:
  void try_next();
  void on_connected();

  EventLoop& loop_;
  Done done_;
  std::vector<Endpoint> untried_;
  std::string failure_ = "its name is not known";
  std::optional<Watch> attempt_;
  Timer impatience_;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace lb::daemons
