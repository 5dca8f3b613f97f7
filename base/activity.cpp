#include "base/activity.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"

namespace lb {
namespace {

using namespace std::chrono_literals;
using Duration = ActivityProbe::Clock::duration;

constexpr Duration kFirstLook = 30ms;
constexpr Duration kSecondOpinion = 4ms;
constexpr Duration kShortestReportPeriod = 500ms;
constexpr Duration kLongestPause = 5s;
constexpr Duration kLongestSilence = 2s;

// Fields of /proc/PID/stat, counted from the one after the name.
class Stat {
 public:
  enum Field { kState = 0, kChildrenUser = 13, kChildrenSystem = 14, kThreads = 17, kPages = 21 };

  explicit Stat(const std::string& path) : text_(read_file(path).value_or("")) {
    fields_ = split_words(std::string_view(text_).substr(text_.rfind(')') + 1), " ");
  }
  bool exists() const { return fields_.size() > kPages; }
  bool is_awake() const { return exists() && (fields_[kState] == "R" || fields_[kState] == "D"); }
  uint64_t operator[](Field field) const { return to_number<uint64_t>(fields_[field]).value_or(0); }

 private:
  std::string text_;
  std::vector<std::string_view> fields_;
};

// Finer than the ticks of /proc.
uint64_t own_cpu_us(pid_t pid) {
  clockid_t clock{};
  timespec used{};
  if (::clock_getcpuclockid(pid, &clock) == 0) ::clock_gettime(clock, &used);
  return used.tv_sec * 1'000'000 + used.tv_nsec / 1000;
}

}  // namespace

Activity activity_of(pid_t family) {
  const uint64_t tick_us = 1'000'000 / ::sysconf(_SC_CLK_TCK);
  const uint64_t page_kb = ::sysconf(_SC_PAGESIZE) / 1024;
  Activity total{.awake = false};
  for (std::vector<pid_t> pending{family}; !pending.empty();) {
    const pid_t pid = pending.back();
    pending.pop_back();
    const Stat stat(proc_path(pid, "stat"));
    if (!stat.exists()) continue;
    total.awake |= stat.is_awake();
    total.cpu_us +=
        own_cpu_us(pid) + (stat[Stat::kChildrenUser] + stat[Stat::kChildrenSystem]) * tick_us;
    total.memory_kb += stat[Stat::kPages] * page_kb;
    const bool has_threads = stat[Stat::kThreads] > 1;
    for (const std::string& thread :
         has_threads ? list_directory(proc_path(pid, "task")) : std::vector{std::to_string(pid)}) {
      const std::string folder = proc_path(pid, "task/" + thread);
      total.awake = total.awake || (has_threads && Stat(folder + "/stat").is_awake());
      for (const pid_t child : children_of(pid, to_number<pid_t>(thread))) pending.push_back(child);
    }
  }
  return total;
}

ActivityProbe::ActivityProbe(pid_t family, Duration likely_awake_for)
    : family_(family),
      due_(seen_at_ + std::clamp(likely_awake_for, kFirstLook, kShortestReportPeriod)) {}

std::optional<Activity> ActivityProbe::look() {
  const Clock::time_point now = Clock::now();
  if (now < due_) return std::nullopt;
  Activity found = activity_of(family_);
  found.cpu_us = std::max(found.cpu_us, seen_.cpu_us);  // an orphan takes its time with it
  const bool has_worked =
      std::chrono::microseconds(found.cpu_us - seen_.cpu_us) > (now - seen_at_) / 10;
  // One look can fall between two short-lived children.
  const bool asleep = !found.awake && !has_worked && (asleep_ || !seen_.awake);
  const bool in_doubt = !found.awake && !asleep && seen_.awake;
  const bool changed = asleep != asleep_;
  const double rate = static_cast<double>(found.cpu_us - seen_.cpu_us) /
                      std::chrono::duration<double, std::micro>(now - seen_at_).count();
  asleep_ = asleep;
  has_slept_ |= asleep;
  seen_ = found;
  seen_at_ = now;
  if (changed) changed_at_ = now;

  const Duration lasted = now - changed_at_;
  const Duration pause =
      asleep ? std::max(lasted / 4, kFirstLook) : std::max(kShortestReportPeriod, lasted / 8);
  due_ = now + (in_doubt ? kSecondOpinion : std::min(pause, kLongestPause));
  const bool is_news =
      std::abs(rate - told_rate_) > told_rate_ / 3 || now - told_at_ > kLongestSilence;
  if (!changed && (asleep || now - told_at_ < kShortestReportPeriod || !is_news))
    return std::nullopt;
  told_rate_ = rate;
  told_at_ = now;
  return Activity{!asleep, found.cpu_us, found.memory_kb};
}

}  // namespace lb
