#pragma once

#include "daemons/config/roster.hpp"
#include "daemons/lbc/children.hpp"
#include "remote/wire/message.hpp"

namespace lb::daemons {

// Runs `lbc host STEP` on the machines of a pool, side by side.
class Hosts {
 public:
  struct Order {
    Member member;
    wire::Message message{{wire::kUser, "lbc"}, {wire::kUser, "lbc"}};
  };

  Hosts(std::string pool, const Roster& roster);

  // The machine that this lbc runs on.
  const std::string& home() const { return home_; }
  // Reports each failure on standard error, with the machine's name.
  std::vector<Outcome> run(const std::string& step, const std::vector<Order>& orders) const;
  // Tells whether it succeeded on every machine of the roster.
  bool run_everywhere(const std::string& step) const;

 private:
  Errand errand(const std::string& step, const Order& order) const;

  std::string pool_;
  const Roster& roster_;
  std::string home_;
};

}  // namespace lb::daemons
