#pragma once

#include "daemons/common/daemon.hpp"
#include "daemons/common/question.hpp"
#include "daemons/config/roster.hpp"

namespace lb::daemons {

// At a site: keeps fetching the roster from the machine that has the CA, so that an enrolment or a
// revocation reaches every machine by itself. TLS proves where it comes from.
class RosterFeed {
 public:
  explicit RosterFeed(const Daemon& daemon) : daemon_(daemon) {}

  // About once a second.
  void tick(const Roster& roster);

 private:
  void on_reply(const wire::Message& reply, const Roster& known) const;

  const Daemon& daemon_;
  std::optional<Question> question_;
  Clock::time_point next_question_;
};

// The authority's answer, which is the same for everyone and so needs no query to be read.
std::string roster_reply(const remote::MachineDir& dir);

}  // namespace lb::daemons
