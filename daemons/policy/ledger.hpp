#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <string>

#include "daemons/policy/machine.hpp"

namespace lb::daemons {

// The work that this origin has placed and that has not ended. Load reports come too late to keep
// a burst from landing on one machine; this does not.
class Ledger {
 public:
  struct Ticket {
    std::string job;
    size_t task = 0;
    auto operator<=>(const Ticket&) const = default;
  };
  struct Backlog {
    size_t tasks = 0;
    size_t unconfirmed = 0;
    double cpu_seconds = 0;
  };

  // Replaces any entry for the ticket. It lapses after a few seconds, unless it is confirmed.
  void enter(const Ticket& ticket, const std::string& machine, double cpu_seconds, Instant now);
  void confirm(const Ticket& ticket);
  void remove(const Ticket& ticket);
  void expire(Instant now);
  Backlog backlog(const std::string& machine) const;
  // Of all other machines together.
  Backlog backlog_beside(const std::string& machine) const;

 private:
  struct Entry {
    std::string machine;
    double cpu_seconds = 0;
    Instant lapses;
  };

  std::map<Ticket, Entry> entries_;
  std::map<std::string, Backlog> backlogs_;
  std::deque<std::pair<Instant, Ticket>> deadlines_;
};

}  // namespace lb::daemons
