#pragma once

#include "daemons/policy/machine.hpp"
#include "remote/wire/query.hpp"

namespace lb::daemons {

// What machines have refused, for as long as they would refuse it again.
class Refusals {
 public:
  // What was asked of a machine.
  struct Plea {
    const std::string& machine;
    const std::string& user;
    const std::string& directory;
    const std::string& program;
    size_t beside = 0;  // so many other tasks of this origin
  };

  void remember(const Plea& plea, wire::Refusal kind, std::chrono::seconds update_period,
                Instant now);
  bool would_refuse(const Plea& plea, Instant now) const;
  void on_acceptance(const std::string& machine) { pauses_.erase(machine); }
  void on_return(const std::string& machine);
  void on_new_rules(const std::string& machine);
  void expire(Instant now);

 private:
  static std::string key_of(const Plea& plea, wire::Refusal kind);

  std::map<std::string, std::chrono::seconds> pauses_;  // after the last soft refusal
  std::map<std::string, Instant> holds_until_;
  // A busy machine may have room again as soon as it has fewer of our tasks than this.
  std::map<std::string, size_t> full_at_;
};

}  // namespace lb::daemons
