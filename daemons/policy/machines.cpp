#include "daemons/policy/machines.hpp"

#include <utility>

namespace lb::daemons {
namespace {

bool is_in_use(const Machine& machine) { return machine.tenants() + machine.queued_tasks > 0; }

}  // namespace

Machines::Machines(const std::string& origin) {
  origin_ = &entries_.emplace(origin, Entry{{origin, true}, {}, true}).first->second.machine;
  list();
}

Machines::Entry& Machines::entry(const std::string& name) {
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  Entry& added = entries_.emplace(name, Entry{{name, false}}).first->second;
  added.rank = {.wraps = name < origin_->name(), .machine = &added.machine};
  return added;
}

const Machine* Machines::find(const std::string& name) const {
  const auto found = entries_.find(name);
  return found != entries_.end() && found->second.alive ? &found->second.machine : nullptr;
}

std::vector<const Machine*> Machines::most_promising(
    size_t count, const std::function<bool(const Machine&)>& suits) const {
  std::vector<const Machine*> chosen{origin_};
  for (auto next = ranks_.begin(); next != ranks_.end() && chosen.size() <= count; ++next) {
    if (suits(*next->machine)) chosen.push_back(next->machine);
  }
  return chosen;
}

void Machines::set_loads(const Loads& loads, Instant now) {
  if (const auto own = loads.find(origin_->name()); own != loads.end())
    set_load(own->first, own->second, now);
  for (auto& [name, known] : entries_) {
    if (&known.machine == origin_ || loads.contains(name)) continue;
    known.alive = false;
    rank(known);
  }
  std::erase_if(entries_, [](const auto& each) {
    return !each.second.alive && !is_in_use(each.second.machine);
  });
  for (const auto& [name, load] : loads) {
    entry(name).alive = true;
    set_load(name, load, now);
  }
  list();
}

void Machines::set_load(const std::string& name, const Load& load, Instant now) {
  Entry& known = entry(name);
  known.machine.set_load(load, origin_->load().speed, now);
  if (!std::exchange(known.alive, true)) list();
  rank(known);
}

void Machines::change(const std::string& name, const std::function<void(Machine&)>& change) {
  Entry& known = entry(name);
  change(known.machine);
  rank(known);
  if (!known.alive && !is_in_use(known.machine)) entries_.erase(std::string(name));
}

void Machines::rank(Entry& entry) {
  if (entry.machine.is_origin()) return;
  ranks_.erase(entry.rank);
  entry.rank.pace = entry.machine.pace(static_cast<double>(entry.machine.awake() + 1));
  entry.rank.guessed = entry.machine.load().guessed;
  if (entry.alive) ranks_.insert(entry.rank);
}

void Machines::list() {
  listed_.clear();
  for (const auto& [name, known] : entries_) {
    if (known.alive) listed_.push_back(&known.machine);
  }
}

}  // namespace lb::daemons
