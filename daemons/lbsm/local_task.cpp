#include "daemons/lbsm/local_task.hpp"

#include "base/processes.hpp"

namespace lb::daemons {
namespace {

uint64_t microseconds_since(Clock::time_point time) {
  return std::max<int64_t>((Clock::now() - time) / std::chrono::microseconds(1), 1);
}

}  // namespace

LocalTask::LocalTask(EventLoop& loop, pid_t pid, Fd process, Clock::time_point started,
                     Handlers handlers)
    : pid_(pid),
      process_(process.get()),
      started_(started),
      handlers_(std::move(handlers)),
      probe_(pid),
      end_(loop, std::move(process), [this] { on_end(); }),
      timer_(loop) {
  end_.await_input();
  look_when_due();
}

void LocalTask::on_end() {
  Ending seen = ending();
  seen.failed = is_known_to_have_failed(pid_, process_);
  std::function(handlers_.on_end)(seen);
}

void LocalTask::look_when_due() {
  timer_.after(std::chrono::ceil<Milliseconds>(probe_.due() - Clock::now()), [this] { look(); });
}

void LocalTask::look() {
  const auto news = probe_.look();
  peak_kb_ = std::max(peak_kb_, probe_.seen().memory_kb);
  look_when_due();
  if (news) handlers_.on_activity(*news);
}

Ending LocalTask::unseen(Clock::time_point started) {
  // After longer than this, it is lbsm that was slow.
  constexpr uint64_t kLongestUnseen = 40'000;
  const uint64_t wall_us = microseconds_since(started);
  if (wall_us > kLongestUnseen) return {};
  return {wire::Usage{wall_us * 2 / 3, wall_us}, wall_us / 3};
}

// Since the last look, it is taken to have gone on as before.
Ending LocalTask::ending() const {
  if (peak_kb_ == 0) return unseen(started_);
  const Activity& seen = probe_.seen();
  const uint64_t wall_us = microseconds_since(started_);
  const uint64_t unseen_us = microseconds_since(probe_.seen_at());
  const double share =
      static_cast<double>(seen.cpu_us) / static_cast<double>(wall_us - unseen_us + 1);
  const auto more_us =
      static_cast<uint64_t>(seen.awake ? share * static_cast<double>(unseen_us) : 0);
  // What a task gets of a contested CPU changes from moment to moment.
  constexpr double kWholeCpu = 0.8;
  return {wire::Usage{seen.cpu_us + more_us, wall_us, peak_kb_},
          seen.awake && share < kWholeCpu ? unseen_us : more_us / 2};
}

}  // namespace lb::daemons
