// The little that the daemons need of Boost.Asio, which is slow to compile and so stays in one
// source file. A Watch or Timer may be destroyed at any time, even by its own action.
#pragma once

#include <sys/socket.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "remote/wire/socket.hpp"

namespace lb::daemons {

using Action = std::function<void()>;
using wire::Clock;
using wire::Milliseconds;

struct Endpoint {
  sockaddr_storage address{};
  socklen_t size = 0;
};

class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  void run();
  void stop();
  // Runs the action once the present one has returned.
  void post(Action action);
  void on_signal(int signal, Action action);
  // Gives no endpoints if the name is unknown.
  void resolve(const std::string& host, uint16_t port,
               std::function<void(std::vector<Endpoint>)> done);

 private:
  friend class Watch;
  friend class Timer;
  struct State;
  std::unique_ptr<State> state_;
};

// Owns a descriptor, and calls an action when it is ready. Each call to await_ is good for once.
class Watch {
 public:
  Watch(EventLoop& loop, Fd fd, Action on_ready);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { release(); }

  int fd() const;
  void await_input();
  void await_room();
  Fd release();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

class Timer {
 public:
  explicit Timer(EventLoop& loop);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { cancel(); }

  // Either replaces what was set before.
  void after(Milliseconds delay, Action action);
  void every(Milliseconds period, const Action& action);
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Accepts connections for as long as it lives. They are non-blocking and closed on exec.
class Acceptor {
 public:
  Acceptor(EventLoop& loop, Fd listener, std::function<void(Fd)> on_connection);

 private:
  void accept_some();

  std::function<void(Fd)> on_connection_;
  Watch watch_;
  Timer pause_;
};

}  // namespace lb::daemons
