// Acceptance hints: what a receiver tells a sender of its rules, to spare both a refusal.
#pragma once

#include <ctime>

#include "daemons/policy/acceptance.hpp"

namespace lb::daemons {

struct Hints {
  std::string closed;  // why it takes nothing from this sender, or ""
  int utc_offset = 0;  // of its clock, in minutes
  // Those lines of the sender's group that the sender can apply by itself.
  std::vector<wire::Line> rules;
  ReceiveConfig config;  // the same, parsed; only at the sender

  std::string stamp() const;
};

Hints hints_for(const ReceiveConfig& config, const std::string& sender,
                const FindProgram& find_program);
void write_hints(wire::Message& message, const Hints& hints);
// Throws wire::Error.
Hints read_hints(const wire::Message& message);

// Why the receiver would not take the command if the LBSM placed it there, or "" if it might.
std::string foresee_refusal(const Hints& hints, const std::string& user,
                            const std::vector<std::string>& words, const Load& load, time_t now);

}  // namespace lb::daemons
