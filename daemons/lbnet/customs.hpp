#pragma once

#include "daemons/common/daemon.hpp"

namespace lb::daemons {

// What the send file lets out, whatever a client says. It sees a connection's first message.
class Customs {
 public:
  explicit Customs(const Daemon& daemon) : daemon_(daemon) {}

  void configure();
  std::chrono::seconds silence() const { return rules_.config.silence; }
  // Why the message may not go, or "". Throws wire::Error.
  std::string prohibition(const wire::Message& message, const std::string& user) const;

 private:
  std::string outside_placement(const std::string& machine) const;
  std::string prohibition_of_tasks(const wire::Message& message) const;

  const Daemon& daemon_;
  Loaded<SendConfig> rules_;
  bool sends_ = false;
};

// A question about a machine's state that holds no words of its sender's. It may go to any machine
// of the pool, provided that nothing follows it.
bool is_bare_enquiry(const wire::Message& message);

}  // namespace lb::daemons
