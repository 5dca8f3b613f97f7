#include "daemons/lbrm/spare_keepers.hpp"

#include "remote/relay/hand_over.hpp"

namespace lb::daemons {

constexpr size_t kMostLines = 64;
constexpr Milliseconds kLineLasts{2000};

bool SpareKeepers::hand_over(const remote::Admission& admission) {
  const auto line = std::ranges::find_if(lines_, [&](const Line& each) {
    return each.free && each.user == admission.user && each.account == admission.account;
  });
  if (line == lines_.end() || !remote::can_be_handed_over(admission) ||
      !remote::hand_over(line->socket->fd(), admission))
    return false;
  line->free = false;
  return true;
}

Fd SpareKeepers::new_line(const remote::Admission& admission) {
  int ends[2];
  if (lines_.size() == kMostLines || !remote::can_be_handed_over(admission) ||
      ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return {};
  const auto line = lines_.emplace(lines_.end());
  line->user = admission.user;
  line->account = admission.account;
  line->closes_at = Clock::now() + kLineLasts;
  line->socket.emplace(loop_, Fd(ends[0]), [this, line] { listen(line); }).await_input();
  if (lines_.size() == 1) close_old_lines();
  return Fd(ends[1]);
}

// A keeper runs as its user, so what it says is not even looked at.
void SpareKeepers::listen(std::list<Line>::iterator line) {
  char word = 0;
  const ssize_t got = ::recv(line->socket->fd(), &word, 1, MSG_DONTWAIT);
  if (got == 0 || (got < 0 && !wire::would_block())) {
    lines_.erase(line);
    return;
  }
  line->socket->await_input();
  if (got < 0) return;
  line->free = true;
  on_task_end_();
}

void SpareKeepers::close_old_lines() {
  while (!lines_.empty() && lines_.front().closes_at <= Clock::now()) lines_.pop_front();
  if (lines_.empty()) return;
  timer_.after(std::chrono::ceil<Milliseconds>(lines_.front().closes_at - Clock::now()),
               [this] { close_old_lines(); });
}

}  // namespace lb::daemons
