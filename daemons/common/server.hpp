#pragma once

#include <map>

#include "daemons/common/daemon.hpp"
#include "daemons/common/session.hpp"

namespace lb::daemons {

// Who sent a message, as the kernel and lbnet's TLS have proven it. FROM proves nothing.
struct Sender {
  std::string machine;
  std::string user;
  pid_t pid = 0;  // 0 for a sender on another machine
};

// A daemon's Unix socket. It answers whatever is malformed, oversized or misaddressed with EROR,
// and passes the rest on.
class Server {
 public:
  // The handler may throw wire::Error.
  using Handler = std::function<void(Session&, const Sender&, const wire::Message&)>;

  // lbnet, whose component is NETx, takes messages for any address.
  Server(const Daemon& daemon, std::string_view component, size_t limit, Handler handler);

  const wire::Address& address() const { return address_; }
  const std::string& owner() const { return owner_; }
  void refuse(Session& session, std::string_view kind, std::string_view text);

 private:
  struct Client {
    std::shared_ptr<Session> session;
    Sender sender;
    wire::Address address;  // to which errors go
    size_t messages = 0;
    Clock::time_point last_message = Clock::now();
    bool refused = false;
  };

  void accept(Fd socket);
  void on_message(Session& session, const wire::Message& message);
  void drop_stalled();

  EventLoop& loop_;
  wire::Address address_;
  std::string owner_;
  size_t limit_;
  Handler handler_;
  std::map<Session*, Client> clients_;
  Acceptor acceptor_;
  Timer sweep_;
};

}  // namespace lb::daemons
