#include "daemons/policy/refusals.hpp"

#include <array>

namespace lb::daemons {

using wire::Refusal;

constexpr std::chrono::seconds kLongestPause{8};
constexpr std::chrono::seconds kDirectoryPause{5};

// What one user is refused says nothing of the others, unless the machine is busy.
std::string Refusals::key_of(const Plea& plea, Refusal kind) {
  if (kind == Refusal::kDirectory) return plea.machine + " in " + plea.user + ' ' + plea.directory;
  if (kind != Refusal::kHard) return plea.machine;
  return plea.machine + " for " + plea.user + ' ' + plea.program;
}

void Refusals::remember(const Plea& plea, Refusal kind, std::chrono::seconds update_period,
                        Instant now) {
  const std::string key = key_of(plea, kind);
  if (kind == Refusal::kHard) holds_until_[key] = now + update_period;
  if (kind == Refusal::kDirectory) holds_until_[key] = now + kDirectoryPause;
  // A machine that keeps on refusing, or is hung, is tried less and less often.
  if (kind == Refusal::kSoft && holds_until_[key] <= now) {
    std::chrono::seconds& pause = pauses_[plea.machine];
    pause = std::clamp(2 * pause, std::chrono::seconds(1), kLongestPause);
    holds_until_[key] = now + pause;
    full_at_[key] = plea.beside;
  }
  if (kind == Refusal::kSoft) full_at_[key] = std::min(full_at_[key], plea.beside);
}

bool Refusals::would_refuse(const Plea& plea, Instant now) const {
  const auto holds = [&](Refusal kind) {
    const auto found = holds_until_.find(key_of(plea, kind));
    return found != holds_until_.end() && found->second > now &&
           (kind != Refusal::kSoft || plea.beside >= full_at_.at(plea.machine));
  };
  return !holds_until_.empty() &&
         std::ranges::any_of(std::array{Refusal::kHard, Refusal::kSoft, Refusal::kDirectory},
                             holds);
}

void Refusals::on_return(const std::string& machine) {
  if (pauses_.erase(machine) > 0) holds_until_.erase(machine);
}

void Refusals::on_new_rules(const std::string& machine) {
  std::erase_if(holds_until_,
                [&](const auto& entry) { return entry.first.starts_with(machine + " for "); });
}

void Refusals::expire(Instant now) {
  std::erase_if(holds_until_, [&](const auto& entry) { return entry.second <= now; });
}

}  // namespace lb::daemons
