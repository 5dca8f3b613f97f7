#pragma once

#include "daemons/lbc/commands.hpp"
#include "daemons/lbc/reach/remote_shell.hpp"
#include "daemons/lbc/slurm/job.hpp"

namespace lb::daemons {

// These throw if there is none.
Roster required_roster(const std::string& pool);
Member member_named(const Roster& roster, const std::string& name);

// Runs `lbc host STEP` on the machines of a pool, side by side.
class Hosts {
 public:
  static wire::Message blank_orders() { return {{wire::kUser, "lbc"}, {wire::kUser, "lbc"}}; }
  struct Order {
    Member member;
    wire::Message message;
  };
  // No value where the step failed.
  using Replies = std::vector<std::optional<wire::Message>>;

  Hosts(std::string pool, const Roster& roster);

  // The machine that this lbc runs on.
  const std::string& home() const { return home_; }
  const RemoteShell& remote_shell() const { return remote_shell_; }
  // Otherwise it is on this host, or a Slurm node; either way it sees the pool's folder.
  bool needs_remote_shell(const Member& member) const;
  // Adds failures to the result's problems, and the replies' NOTE lines to its warnings.
  Replies run(const std::string& step, const std::vector<Order>& orders, Result& result);
  // The same orders for all. Tells whether it succeeded on all of them.
  bool run_on(const std::vector<Member>& members, const std::string& step, Result& result,
              const wire::Message& orders = blank_orders());

 private:
  std::vector<std::string> command(const std::string& step, const Member& member) const;
  std::vector<Outcome> carry_out(const std::string& step, const std::vector<Order>& orders);

  std::string pool_;
  const Roster& roster_;
  RemoteShell remote_shell_;
  std::optional<SlurmJob> job_;
  std::string home_;
};

}  // namespace lb::daemons
