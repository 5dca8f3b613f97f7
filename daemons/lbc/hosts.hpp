#pragma once

#include "daemons/config/roster.hpp"
#include "daemons/lbc/children.hpp"
#include "daemons/lbc/commands.hpp"

namespace lb::daemons {

// These throw if there is none.
Roster required_roster(const std::string& pool);
Member member_named(const Roster& roster, const std::string& name);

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
  // Adds each failure to the result's problems, with the machine's name.
  std::vector<Outcome> run(const std::string& step, const std::vector<Order>& orders,
                           Result& result) const;
  // For a step without orders. Tells whether it succeeded on all of them.
  bool run_on(const std::vector<Member>& members, const std::string& step, Result& result) const;

 private:
  Errand errand(const std::string& step, const Order& order) const;

  std::string pool_;
  const Roster& roster_;
  std::string home_;
};

}  // namespace lb::daemons
