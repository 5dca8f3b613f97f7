#include "daemons/policy/aggregation/membership.hpp"

#include "base/words.hpp"

namespace lb::daemons {

// FNV-1a, and MurmurHash3's last step to spread names that differ only at their ends. std::hash
// would differ from one architecture to the next.
RingId ring_id(std::string_view name) {
  RingId id = 0xcbf29ce484222325;
  for (const unsigned char byte : name) id = (id ^ byte) * 0x100000001b3;
  for (const RingId factor : {0xff51afd7ed558ccd, 0xc4ceb9fe1a85ec53})
    id = (id ^ id >> 33) * factor;
  return id ^ id >> 33;
}

Membership::Membership(std::string self)
    : self_(std::move(self)),
      own_id_(ring_id(self_)),
      names_{{own_id_, self_}},
      ring_(kBits, {own_id_}) {}

bool Membership::set_roster(std::span<const std::string> names) {
  Names fresh{{own_id_, self_}};
  for (const std::string& name : names) fresh.emplace(ring_id(name), name);
  if (fresh == names_) return false;
  names_ = std::move(fresh);
  rebuild();
  return true;
}

bool Membership::set_absent(std::vector<std::string> names) {
  if (names == absent_) return false;
  // Their neighbours have heard from them again.
  for (const std::string& name : absent_) {
    if (!std::ranges::binary_search(names, name) && !contains(silent_successors(), name))
      silent_.erase(name);
  }
  absent_ = std::move(names);
  rebuild();
  return true;
}

bool Membership::on_silence(const std::string& name) {
  if (name == self_ || !silent_.insert_or_assign(name, 0).second) return false;
  ring_.remove(ring_id(name));
  return true;
}

bool Membership::on_word(const std::string& name) {
  if (silent_.erase(name) == 0) return false;
  rebuild();
  return true;
}

void Membership::begin_round() {
  constexpr int kRoundsOfDistrust = 2;
  const std::vector<std::string> watched = silent_successors();
  const size_t before = silent_.size();
  for (auto each = silent_.begin(); each != silent_.end();) {
    const bool lapses = !contains(watched, each->first) && ++each->second > kRoundsOfDistrust;
    each = lapses ? silent_.erase(each) : std::next(each);
  }
  if (silent_.size() != before) rebuild();
}

bool Membership::is_present(const std::string& name) const {
  return name == self_ ||
         (is_member(name) && !silent_.contains(name) && !std::ranges::binary_search(absent_, name));
}

Membership::Names::const_iterator Membership::after(RingId id) const {
  const auto next = names_.upper_bound(id);
  return next != names_.end() ? next : names_.begin();
}

std::vector<std::string> Membership::silent_successors() const {
  std::vector<std::string> names;
  for (auto next = after(own_id_); silent_.contains(next->second); next = after(next->first))
    names.push_back(next->second);
  return names;
}

const std::string& Membership::successor() const {
  const std::vector<std::string> silent = silent_successors();
  return after(silent.empty() ? own_id_ : ring_id(silent.back()))->second;
}

const std::string& Membership::predecessor() const {
  auto before = names_.find(own_id_);
  do {
    before = std::prev(before != names_.begin() ? before : names_.end());
  } while (!is_present(before->second));
  return before->second;
}

void Membership::rebuild() {
  std::vector<RingId> ids;
  for (const auto& [id, name] : names_) {
    if (is_present(name)) ids.push_back(id);
  }
  ring_ = Ring(kBits, std::move(ids));
}

}  // namespace lb::daemons
