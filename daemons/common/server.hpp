#pragma once

#include <map>

#include "daemons/common/daemon.hpp"
#include "daemons/common/session.hpp"

namespace lb::daemons {

// Who sent a message, as the kernel and lbnet's TLS have proven it. FROM proves nothing.
struct Sender {
  std::string machine;
  std::string user;
  pid_t pid = 0;             // 0 for a sender on another machine
  std::optional<uid_t> uid;  // none for such a sender
};

// At a site: to each daemon, and through lbnet.
constexpr size_t kMostConnectionsPerUser = 1024;
std::string too_many_connections(const std::string& user, size_t most = kMostConnectionsPerUser);

// A daemon's Unix socket. It answers whatever is malformed, oversized or misaddressed with EROR,
// and passes the rest on.
class Server {
 public:
  // The handler may throw wire::Error.
  using Handler = std::function<void(Session&, const Sender&, const wire::Message&)>;

  // lbnet, whose component is NETx, takes messages for any address.
  Server(const Daemon& daemon, std::string_view component, size_t limit, Handler handler);

  const wire::Address& address() const { return address_; }
  // In place of kMostConnectionsPerUser.
  void allow_connections(size_t most) { most_connections_ = most; }
  void on_hangup(std::function<void(Session&)> action) { on_hangup_ = std::move(action); }
  void refuse(Session& session, std::string_view kind, std::string_view text);

 private:
  struct Client {
    std::shared_ptr<Session> session;
    Sender sender;
    wire::Address address;  // to which errors go
    size_t messages = 0;
    Clock::time_point last_message = Clock::now();
    bool standing = false;   // it may be silent for ever
    std::string counted_as;  // user@machine, if the limit applies
  };

  void accept(Fd socket);
  void count(Client& client);
  void forget(Session& session);
  void on_message(Session& session, const wire::Message& message);
  void drop_stalled();

  EventLoop& loop_;
  wire::Address address_;
  std::string owner_;
  bool at_site_;
  uid_t gateway_;  // who alone may say PEER
  size_t limit_;
  size_t most_connections_ = kMostConnectionsPerUser;
  Handler handler_;
  std::function<void(Session&)> on_hangup_;
  std::map<Session*, Client> clients_;
  std::map<std::string, size_t> connections_;
  Acceptor acceptor_;
  Timer sweep_;
};

}  // namespace lb::daemons
