#include "remote/client/gate.hpp"

#include <poll.h>
#include <sched.h>

#include "base/activity.hpp"
#include "base/words.hpp"
#include "remote/files/notes.hpp"
#include "remote/wire/socket.hpp"

namespace lb::remote {
namespace {

using wire::Clock;

constexpr std::string_view kKey = "gate";
// An LBSM that is being restarted is back by then.
constexpr std::chrono::seconds kGrace{2};
constexpr std::chrono::seconds kLongestStall{5};
constexpr int kPauseMs = 10;

size_t usable_cpus() {
  cpu_set_t set{};
  ::sched_getaffinity(0, sizeof set, &set);
  return std::max(CPU_COUNT(&set), 1);
}

// Who has passed and is still at work, and since when none of them has ended or fallen asleep.
struct Passed {
  Clock::time_point quiet_since = Clock::now();
  std::vector<pid_t> tasks;

  static Passed read(std::string_view text) {
    Passed passed;
    const auto words = split_words(text, " ");
    for (size_t i = 1; i < words.size(); ++i)
      passed.tasks.push_back(to_number<pid_t>(words[i]).value_or(0));
    if (const auto ticks = words.empty() ? std::nullopt : to_number<Clock::rep>(words[0]))
      passed.quiet_since = Clock::time_point(Clock::duration(*ticks));
    return passed;
  }

  std::string text() const {
    std::string text = std::to_string(quiet_since.time_since_epoch().count());
    for (const pid_t task : tasks) (text += ' ') += std::to_string(task);
    return text;
  }

  // Those at work may be spinning until a waiting one acts, so the room doubles now and then.
  bool has_room() {
    if (std::erase_if(tasks, [](pid_t task) { return !activity_of(task).awake; }) > 0)
      quiet_since = Clock::now();
    const auto stalls = std::clamp<Clock::rep>((Clock::now() - quiet_since) / kLongestStall, 0, 20);
    return tasks.size() < usable_cpus() << stalls;
  }
};

}  // namespace

bool wait_at_gate(const MachineDir& dir, const std::function<bool()>& is_back) {
  const Clock::time_point opens = Clock::now() + kGrace;
  const Notes notes(dir);
  const Fd first_in_line = notes.hold(kKey);
  const auto note = notes.recall(kKey);
  Passed passed = Passed::read(note ? note->text : "");
  for (; !is_back(); ::poll(nullptr, 0, kPauseMs)) {
    if (Clock::now() < opens || !passed.has_room()) continue;
    passed.tasks.push_back(::getpid());
    notes.write(kKey, passed.text());
    return true;
  }
  return false;
}

}  // namespace lb::remote
