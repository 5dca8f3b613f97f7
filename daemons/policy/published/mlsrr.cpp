#include "daemons/policy/published/mlsrr.hpp"

namespace lb::daemons {

const Machine* Mlsrr::choose(const Turn& turn) {
  const Grouped grouped = groups_.split(turn.options);
  const auto group = std::ranges::min_element(grouped, {}, [&](const auto& each) {
    return std::pair(mean_of(each.second, &Option::queue_length),
                     last_turn_of_group_[std::string(each.first)]);
  });
  const auto chosen = std::ranges::min_element(group->second, {}, [&](const Option& option) {
    return std::pair(option.queue_length(), last_turn_of_machine_[option.name()]);
  });
  last_turn_of_group_[std::string(group->first)] = last_turn_of_machine_[chosen->name()] = ++turns_;
  return chosen->machine;
}

}  // namespace lb::daemons
