#pragma once

#include <functional>

#include "base/activity.hpp"
#include "remote/relay/statuses.hpp"
#include "remote/stand_in/failure.hpp"
#include "remote/stand_in/group_sentinel.hpp"
#include "remote/stand_in/survey.hpp"
#include "remote/wire/channel.hpp"

namespace lb::remote {

// A task that a receiver has started.
struct RemoteTask {
  std::string machine;
  Caller caller;
  std::vector<std::string> argv;
  std::vector<wire::FileClaim> claims;
  wire::Launch launch;
  wire::Started started;
  Plumbing plumbing;
  int spared = -1;  // a descriptor that `report` needs
  std::function<void(const wire::Usage&, bool failed)> report;
  std::function<void(const Activity&)> progress;  // may be empty
};

// Makes this process the task's stand-in: it relays descriptors and signals, stops when the task
// stops, and ends as the task ended.
[[noreturn]] void stand_in_for(RemoteTask task, wire::Channel channel, StandInSignals& signals);

}  // namespace lb::remote
