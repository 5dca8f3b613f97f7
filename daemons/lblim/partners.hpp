#pragma once

#include <map>

#include "daemons/common/daemon.hpp"
#include "daemons/common/session.hpp"

namespace lb::daemons {

// Connections to other machines' LIMs, by way of lbnet. They stay open while they are in use, since
// a TLS handshake costs as much as a dozen messages.
class Partners {
 public:
  struct Handlers {
    std::function<void(const std::string&, const wire::Message&)>
        on_reply;  // may throw wire::Error
    // It cannot be reached, has hung up, or has let a reply wait too long.
    std::function<void(const std::string&)> on_loss;
  };

  Partners(const Daemon& daemon, Handlers handlers)
      : daemon_(daemon), handlers_(std::move(handlers)) {}

  // No handler is called before this returns.
  void send(const wire::Message& message, bool wants_reply);
  // Those that have had no message since the last call but two.
  void close_unused();

 private:
  struct Partner {
    explicit Partner(EventLoop& loop) : patience(loop) {}

    std::shared_ptr<Session> session;
    Timer patience;
    size_t replies_owed = 0;
    int unused_for = 0;
  };

  void connect(const std::string& machine, Partner& partner);
  void on_reply(const std::string& machine, const wire::Message& reply);
  void lose_after(Milliseconds delay, const std::string& machine);

  const Daemon& daemon_;
  Handlers handlers_;
  std::map<std::string, Partner> partners_;
};

}  // namespace lb::daemons
