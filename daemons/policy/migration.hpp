// Whether a running task that offers checkpoints should move, after Gopalan and others' Baglets.
#pragma once

#include <deque>

#include "daemons/policy/machines.hpp"

namespace lb::daemons {

struct Migrant {
  const Machine& host;  // among whose tenants it is
  // How long it would go on there. If nothing better is known, as long again as it has run.
  double seconds_left = 0;
  double move_seconds = 0;  // that a move would lose
  bool awake = true;
  bool must_leave = false;  // its host is draining
  std::function<bool(const Machine&)> may_use;
};

class Migration {
 public:
  // Null if it is to stay. `chance` is uniform from 0 to 1. The move is taken to happen.
  const Machine* destination(const Migrant& task, const Machines& machines, Instant now,
                             double chance);

 private:
  struct Move {
    Instant decided;
    std::string from;
    std::string to;
  };

  double count(std::string Move::*end, const Machine& machine) const;

  // Those that tenants and loads may not show yet. Each makes the next one less worth while, which
  // is what keeps a herd from following the first task.
  std::deque<Move> recent_;
};

}  // namespace lb::daemons
