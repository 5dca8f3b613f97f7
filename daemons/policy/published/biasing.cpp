#include "daemons/policy/published/biasing.hpp"

namespace lb::daemons {
namespace {

// As often as loads are reported.
constexpr std::chrono::seconds kBiasingInterval{1};
// A load state is the percentage of a queue that is filled. Ours have no end, so they count as
// having room for this many tasks a CPU, or for one more than the longest holds.
constexpr double kLeastQueueSize = 10;

std::vector<Option> options_of(const Machines& machines) {
  std::vector<Option> options;
  for (const Machine* machine : machines.all()) options.emplace_back(*machine);
  return options;
}

}  // namespace

// Equations 1 to 4.
void Biasing::renew_biases(const Machines& machines, Instant now) {
  if (biased_at_ && now - *biased_at_ < kBiasingInterval &&
      machine_shares_.size() == machines.all().size())
    return;
  biased_at_ = now;
  const std::vector<Option> options = options_of(machines);
  double queue_size = kLeastQueueSize;
  for (const Option& option : options) queue_size = std::max(queue_size, option.queue_length() + 1);
  const auto load_state = [&](const Option& option) {
    const double filled = 100 * option.queue_length() / queue_size;
    if (kind_ != PolicyKind::kEdbaCpu) return filled;
    return (filled + std::min(option.utilisation(), 100.0)) / 2;
  };
  std::erase_if(machine_shares_, [&](const auto& each) { return !machines.find(each.first); });
  for (const Option& option : options)
    machine_shares_[option.name()].bias = 100 - load_state(option);
  for (const auto& [group, members] : groups_.split(options))
    group_shares_[std::string(group)].bias = 100 - mean_of(members, load_state);
}

size_t Biasing::next_of(std::span<Share* const> shares) {
  double sum = 0;
  for (const Share* share : shares) sum += share->bias;
  for (Share* share : shares) share->credit += sum > 0 ? share->bias / sum : 1;
  const auto next = std::ranges::max_element(shares, {}, &Share::credit);
  (*next)->credit -= sum > 0 ? 1 : static_cast<double>(shares.size());
  return next - shares.begin();
}

size_t Biasing::next_machine(std::span<const Option> options) {
  std::vector<Share*> shares;
  for (const Option& option : options) shares.push_back(&machine_shares_[option.name()]);
  return next_of(shares);
}

const Machine* Biasing::choose(const Turn& turn) {
  renew_biases(turn.machines, turn.now);
  const Grouped grouped = groups_.split(turn.options);
  std::vector<Share*> shares;
  for (const auto& [group, members] : grouped) shares.push_back(&group_shares_[std::string(group)]);
  const auto& members = std::next(grouped.begin(), static_cast<ptrdiff_t>(next_of(shares)))->second;
  return members[next_machine(members)].machine;
}

std::vector<Transfer> Biasing::rebalance(const Machines& machines, Instant now) {
  std::vector<Transfer> transfers;
  if (kind_ != PolicyKind::kEdbaPm) return transfers;
  renew_biases(machines, now);
  for (auto& [name, group] : groups_.split(options_of(machines))) migrate_within(group, transfers);
  return transfers;
}

// Section 3.6.2. The threshold adapts: it is the group's mean queue length. Past it, a machine
// hands waiting tasks back to its group, which deals them by bias to those that they would not
// overfill.
void Biasing::migrate_within(std::vector<Option>& group, std::vector<Transfer>& transfers) {
  const double threshold = mean_of(group, &Option::queue_length);
  for (Option& giver : group) {
    std::map<std::string, Transfer> given;
    for (size_t left = giver.machine->queued_tasks; left > 0; --left) {
      if (giver.queue_length() <= threshold) break;
      const double room = std::max(giver.queue_length_with(-1), threshold);
      std::vector<Option> takers;
      std::ranges::copy_if(group, std::back_inserter(takers), [&](const Option& option) {
        return option.queue_length() < threshold && option.queue_length_with(1) <= room;
      });
      if (takers.empty()) break;
      Option& taker =
          *std::ranges::find(group, takers[next_machine(takers)].machine, &Option::machine);
      giver.tasks -= 1;
      taker.tasks += 1;
      ++given.try_emplace(taker.name(), Transfer{giver.machine, taker.machine}).first->second.tasks;
    }
    for (const auto& [name, transfer] : given) transfers.push_back(transfer);
  }
}

}  // namespace lb::daemons
