#include "daemons/lbrm/task_count.hpp"

#include <poll.h>

#include "base/processes.hpp"
#include "daemons/common/presence.hpp"
#include "remote/relay/task_ends.hpp"

namespace lb::daemons {

TaskCount::TaskCount(const remote::MachineDir& dir) {
  for (const pid_t keeper : running_keepers(dir)) watched_.push_back(open_process(keeper));
}

Fd TaskCount::issue_token() {
  if (watched_.size() >= prune_at_) prune_at_ = 2 * count() + 8;
  Pipe pipe = remote::new_pipe();
  watched_.push_back(std::move(pipe.read));
  return std::move(pipe.write);
}

size_t TaskCount::count() {
  std::vector<pollfd> set;
  for (const Fd& fd : watched_) set.push_back({fd.get(), POLLIN, 0});
  ::poll(set.data(), set.size(), 0);
  for (size_t i = 0; i < set.size(); ++i) {
    if (set[i].revents != 0) watched_[i].reset();
  }
  std::erase_if(watched_, [](const Fd& fd) { return !fd; });
  return watched_.size();
}

}  // namespace lb::daemons
