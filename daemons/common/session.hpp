#pragma once

#include "daemons/common/event_loop.hpp"
#include "remote/wire/channel.hpp"

namespace lb::daemons {

// A conversation in messages that never blocks the daemon. It must be held by a shared_ptr.
class Session : public std::enable_shared_from_this<Session> {
 public:
  struct Handlers {
    std::function<void(Session&, const wire::Message&)> on_message;  // may throw wire::Error
    std::function<void(Session&, const std::string& cause)> on_error;
    std::function<void(Session&)> on_end;
  };

  Session(EventLoop& loop, Fd socket, size_t limit, Handlers handlers);

  int fd() const { return watch_.fd(); }
  bool is_open() const { return fd() >= 0; }
  bool is_mid_message() const { return !incoming_.empty(); }
  size_t unread_size() const { return incoming_.size(); }

  // A reader that falls far behind is cut off.
  void send(const wire::Message& message);
  // Sends the message, and then only waits for the other end to close.
  void send_last(const wire::Message& message);
  // Ends the session, but leaves the connection open for someone else.
  wire::Channel detach();
  void close() { detach(); }

 private:
  void on_ready();
  void flush();
  void read_some();
  void dispatch();

  Watch watch_;
  Handlers handlers_;
  wire::MessageBuffer incoming_;
  std::string outgoing_;
  bool input_ended_ = false;
  bool said_last_ = false;
};

}  // namespace lb::daemons
