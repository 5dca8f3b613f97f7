// What lbrm and `lbc test` share: the circumstances of a decision, and a question about one.
#pragma once

#include "daemons/policy/acceptance.hpp"

namespace lb::daemons {

// Of this machine and moment, but for its load and its number of tasks.
Circumstances present_circumstances(std::string machine, std::string user, std::string directory);
int utc_offset_minutes();

// What is to be other than it is. Whatever is empty stays as it is.
struct Supposition {
  std::string machine;
  std::string user;
  std::string time;                // hhmm
  std::vector<std::string> loads;  // INDEX=VALUE

  bool operator==(const Supposition&) const = default;
};

// These throw wire::Error.
void suppose(const Supposition& supposition, Circumstances& circumstances);
void write_supposition(wire::Message& message, const Supposition& supposition);
Supposition read_supposition(const wire::Message& message);
void write_decision(wire::Message& message, const Decision& decision);
Decision read_decision(const wire::Message& message);

}  // namespace lb::daemons
