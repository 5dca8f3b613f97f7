#include "daemons/lbrm/spare_keepers.hpp"

#include "remote/keeper/hand_over.hpp"

namespace lb::daemons {

constexpr size_t kMostLines = 64;
constexpr Milliseconds kUnusedLineLasts{1000};
constexpr Milliseconds kLineLasts{10000};

// Nobody listens to the lines meanwhile, which would cost a wake-up for each task.
bool SpareKeepers::hand_over(const remote::Admission& admission) {
  if (!remote::can_be_handed_over(admission)) return false;
  const auto line = std::ranges::find_if(lines_, [&](const Line& each) {
    return each.user == admission.user && each.account == admission.account &&
           remote::has_come_free(each.socket.get());
  });
  if (line == lines_.end()) return false;
  line->used = Clock::now();
  if (remote::hand_over(line->socket.get(), admission)) return true;
  lines_.erase(line);
  return false;
}

Fd SpareKeepers::new_line(const remote::Admission& admission) {
  int ends[2];
  if (lines_.size() == kMostLines || !remote::can_be_handed_over(admission) ||
      ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return {};
  lines_.push_back({Fd(ends[0]), admission.user, admission.account});
  if (lines_.size() == 1) close_old_lines();
  return Fd(ends[1]);
}

void SpareKeepers::close_old_lines() {
  std::erase_if(lines_, [now = Clock::now()](const Line& line) {
    return now - line.used >= kUnusedLineLasts || now - line.opened >= kLineLasts;
  });
  if (!lines_.empty()) timer_.after(kUnusedLineLasts, [this] { close_old_lines(); });
}

}  // namespace lb::daemons
