#pragma once

#include <list>

#include "daemons/common/server.hpp"
#include "remote/keeper/reception.hpp"

namespace lb::daemons {

// Brings a request together with its other connections, in whichever order they arrive: those of
// its later tasks (JOIN) and of its incoming pipes (PIPE). A connection is matched by its proven
// user and machine as well as its name, so nobody can take over another's rendezvous.
class Switchboard {
 public:
  struct Handlers {
    std::function<void(remote::Admission)> on_complete;
    std::function<void(remote::Admission, const std::string& reason)> on_timeout;
  };

  Switchboard(EventLoop& loop, Handlers handlers) : handlers_(std::move(handlers)), sweep_(loop) {}

  void gather(const Sender& sender, remote::Admission admission, Milliseconds patience);
  // The request was refused: its connections are closed, now or when they come.
  void turn_away(const Sender& sender, const wire::Request& request);
  void arrive(const Sender& sender, const std::string& name, wire::Channel channel);

 private:
  using Key = std::tuple<std::string, std::string, std::string>;  // user, machine, name

  struct Gathering {
    remote::Admission admission;
    Clock::time_point deadline;
    std::vector<Key> keys;
  };
  struct Arrival {
    wire::Channel channel;  // closed if it stands for a refusal
    Clock::time_point deadline;
  };

  // One for each task and then each pipe; an empty name where nothing is awaited.
  static std::vector<Key> keys_of(const Sender& sender, const wire::Request& request);
  bool has_room_for(const std::string& user) const;
  bool try_to_complete(Gathering& gathering);
  void forget(std::list<Gathering>::iterator gathering);
  void sweep();
  void sweep_soon();

  Handlers handlers_;
  std::list<Gathering> gatherings_;
  std::map<Key, std::list<Gathering>::iterator> awaited_;
  std::map<Key, Arrival> arrivals_;
  Timer sweep_;
  bool sweep_is_due_ = false;
};

}  // namespace lb::daemons
