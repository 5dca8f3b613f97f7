#include "remote/client/gate.hpp"

#include <poll.h>

#include "base/activity.hpp"
#include "base/words.hpp"
#include "remote/files/notes.hpp"
#include "remote/wire/query.hpp"
#include "remote/wire/socket.hpp"

namespace lb::remote {
namespace {

using wire::Clock;
using wire::Milliseconds;

constexpr std::string_view kKey = "gate";
// An LBSM that is being restarted is back by then.
constexpr std::chrono::seconds kGrace{2};
// Whoever holds the lock for this long has been stopped.
constexpr std::chrono::seconds kLongestHold{30};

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

  bool has_room(size_t slots) {
    if (std::erase_if(tasks, [](pid_t task) { return !activity_of(task).awake; }) > 0)
      quiet_since = Clock::now();
    const auto stalls = (Clock::now() - quiet_since) / wire::kLongestStall;
    return tasks.size() < slots << std::clamp<Clock::rep>(stalls, 0, 20);
  }
};

bool try_to_pass(const Notes& notes, size_t slots) {
  const auto note = notes.recall(kKey);
  Passed passed = Passed::read(note ? note->text : "");
  if (!passed.has_room(slots)) return false;
  passed.tasks.push_back(::getpid());
  notes.write(kKey, passed.text());
  return true;
}

// Thousands may be waiting, so they look ever less often, and not all at once.
void pause_after(Clock::duration waited) {
  const auto longest = std::min(Milliseconds(20) + waited / 4, Clock::duration(Milliseconds(3000)));
  const auto chance = Clock::now().time_since_epoch().count() % 997;
  ::poll(nullptr, 0, static_cast<int>(longest * chance / 997 / Milliseconds(1)));
}

}  // namespace

bool wait_at_gate(const MachineDir& dir, size_t slots, const std::function<bool()>& is_back) {
  const Notes notes(dir);
  const Clock::time_point came = Clock::now();
  for (Clock::time_point last_look = came; !is_back(); pause_after(Clock::now() - came)) {
    if (Clock::now() - came < kGrace) continue;
    if (const auto lock = notes.try_to_hold(kKey)) {
      if (try_to_pass(notes, slots)) return true;
      last_look = Clock::now();
    }
    if (Clock::now() - last_look > kLongestHold) return true;
  }
  return false;
}

}  // namespace lb::remote
