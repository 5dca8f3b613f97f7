#pragma once

#include <vector>

#include "base/fd.hpp"
#include "remote/client/command.hpp"

namespace lb::remote {

// What a movable task saves, kept in memory from one run to the next. The task reaches it through
// two descriptors, which are relayed like any others, so no file has to be shared for it. All of
// these throw std::system_error.
class CarriedState {
 public:
  CarriedState();

  // What has been saved becomes what is restored.
  void turn_over();
  uint64_t size() const;
  // In the run's own process. Returns the two descriptors.
  std::vector<int> offer_to(Command& command) const;

 private:
  Fd restored_;
  Fd saved_;
};

}  // namespace lb::remote
