// Finds the descriptors that a command would inherit, and how each can be carried.
#pragma once

#include <sys/types.h>

#include "remote/wire/launch.hpp"

namespace lb::remote {

// What the shell knows of the descriptors and the kernel does not.
struct Plumbing {
  ino_t pipe_in = 0;  // the pipes made for this command alone
  ino_t pipe_out = 0;
  bool direct_in = false;  // UPIP has replaced them
  bool direct_out = false;
  std::vector<int> opened;    // by the command's own redirections
  std::vector<int> replaced;  // to be left out
  std::vector<int> state;     // of a movable task, which needs these only as streams
};

struct Survey {
  std::vector<wire::Description> descriptions;
  std::optional<wire::TerminalState> terminal;
  std::string inexact;  // why a remote task could tell the difference, if it could
  bool complete = true;
};

Survey survey_descriptors(const Plumbing& plumbing);
// Why the task could tell that these descriptors were carried, or "".
std::string objection_to(const Survey& survey, const wire::TaskRequest& task);

}  // namespace lb::remote
