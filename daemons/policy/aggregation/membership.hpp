#pragma once

#include <map>
#include <span>
#include <string>

#include "daemons/policy/aggregation/ring.hpp"

namespace lb::daemons {

// A machine's place follows from its name alone, so one that joins moves no other.
RingId ring_id(std::string_view name);

// Who is on the ring, as one machine sees it. As in Chord, each machine keeps an eye on its
// successor; so each absence is found by one machine, and the aggregate carries it to the rest.
class Membership {
 public:
  static constexpr int kBits = 64;

  explicit Membership(std::string self);

  // False if nothing changes.
  bool set_roster(std::span<const std::string> names);
  bool set_absent(std::vector<std::string> names);
  bool on_silence(const std::string& name);
  bool on_word(const std::string& name);
  // Gives those that fell silent long ago another chance.
  void begin_round();

  // Of this machine and those that are believed to be there.
  const Ring& ring() const { return ring_; }
  const std::string& name_at(RingId id) const { return names_.at(id); }
  bool is_member(const std::string& name) const { return names_.contains(ring_id(name)); }
  bool is_present(const std::string& name) const;
  // The silent machines that follow this one, for which it speaks.
  std::vector<std::string> silent_successors() const;
  // The first after them, and the one before this machine. In a pool of one, both are this one.
  const std::string& successor() const;
  const std::string& predecessor() const;

 private:
  using Names = std::map<RingId, std::string>;

  Names::const_iterator after(RingId id) const;
  void rebuild();

  std::string self_;
  RingId own_id_;
  Names names_;
  std::vector<std::string> absent_;
  std::map<std::string, int> silent_;  // and for how many rounds
  Ring ring_;
};

}  // namespace lb::daemons
