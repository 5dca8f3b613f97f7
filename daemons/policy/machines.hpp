#pragma once

#include <functional>
#include <map>
#include <set>

#include "daemons/policy/machine.hpp"

namespace lb::daemons {

// How many machines beside the origin one decision looks at.
constexpr size_t kShortlist = 16;

// The machines that could be given work: the origin, and those of PLACEMENT that are alive.
class Machines {
 public:
  explicit Machines(const std::string& origin);

  const Machine& origin() const { return *origin_; }
  // Null unless it could be given work.
  const Machine* find(const std::string& name) const;
  // By name, with the origin among them.
  const std::vector<const Machine*>& all() const { return listed_; }
  // The origin first, and then up to `count` others that `suits`: those on which one more task
  // would go fastest. It takes no longer in a large pool than in a small one.
  std::vector<const Machine*> most_promising(
      size_t count, const std::function<bool(const Machine&)>& suits) const;

  // Those that are left out are dead, but for the origin.
  void set_loads(const Loads& loads, Instant now);
  void set_load(const std::string& name, const Load& load, Instant now);
  // A dead machine, or one that only pinned tasks use, is kept while it has tenants.
  void change(const std::string& name, const std::function<void(Machine&)>& change);

 private:
  struct Rank {
    double pace = 0;
    bool guessed = false;
    // Each origin goes round from its own name, so that they do not all pick the same machine.
    bool wraps = false;
    const Machine* machine = nullptr;

    auto key() const {
      return std::tuple(-pace, guessed, wraps, std::string_view(machine->name()));
    }
    bool operator<(const Rank& other) const { return key() < other.key(); }
  };
  struct Entry {
    Machine machine;
    Rank rank;
    bool alive = false;
  };

  Entry& entry(const std::string& name);
  void rank(Entry& entry);
  void list();

  std::map<std::string, Entry> entries_;
  const Machine* origin_ = nullptr;
  std::vector<const Machine*> listed_;
  std::set<Rank> ranks_;  // of the living, without the origin
};

}  // namespace lb::daemons
