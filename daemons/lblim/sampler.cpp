#include "daemons/lblim/sampler.hpp"

#include <sched.h>
#include <utmpx.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>

#include "base/activity.hpp"
#include "base/io.hpp"
#include "daemons/common/presence.hpp"
#include "daemons/lblim/speed.hpp"
#include "remote/client/notice_board.hpp"

namespace lb::daemons {
namespace {

// As the kernel does for its own load average.
constexpr std::chrono::seconds kSurveyPeriod{5};

double granted(const char* variable) {
  const char* text = std::getenv(variable);
  const double amount = to_number<double>(text != nullptr ? text : "").value_or(0);
  return amount > 0 ? amount : std::numeric_limits<double>::infinity();
}

// A line of /proc/stat reads "cpuN user nice system idle iowait irq softirq ...".
double busy_ticks() {
  const cpu_set_t usable = usable_cpus();
  const std::string text = read_file("/proc/stat").value_or("");
  double ticks = 0;
  for (const std::string_view line : split_words(text, "\n")) {
    if (!line.starts_with("cpu")) break;
    const auto fields = split_words(line, " ");
    const auto cpu = to_number<unsigned>(fields[0].substr(3));
    if (!cpu || !CPU_ISSET(*cpu, &usable) || fields.size() < 8) continue;
    for (const size_t field : {1, 2, 3, 6, 7})
      ticks += to_number<double>(fields[field]).value_or(0);
  }
  return ticks;
}

double logged_in_users() {
  int users = 0;
  ::setutxent();
  while (const utmpx* entry = ::getutxent()) users += entry->ut_type == USER_PROCESS ? 1 : 0;
  ::endutxent();
  return users;
}

}  // namespace

cpu_set_t usable_cpus() {
  cpu_set_t set{};
  ::sched_getaffinity(0, sizeof set, &set);
  return set;
}

double Sampler::Rate::update(std::optional<double> total, wire::Clock::time_point now) {
  const double seconds = std::chrono::duration<double>(now - std::exchange(time_, now)).count();
  const auto before = std::exchange(total_, total);
  return total && before && seconds > 0 ? std::max(*total - *before, 0.0) / seconds : 0;
}

void Sampler::survey(wire::Clock::time_point now) {
  const cpu_set_t usable = usable_cpus();
  auto quota = CpuQuota::find();
  if (quota && quota->cpus() >= CPU_COUNT(&usable)) quota.reset();
  const double cpus = quota ? quota->cpus() : CPU_COUNT(&usable);
  if (quota != quota_ || cpus != cpus_) use_ = stall_ = {};
  quota_ = std::move(quota);
  cpus_ = cpus;
  limits_memory_ = cgroup_free_kb().has_value();
  load_.nusers = logged_in_users();

  // The kernel's load average is of the whole host.
  if (quota_) {
    const double fade = std::exp(-std::chrono::duration<double>(kSurveyPeriod).count() / 60);
    const double busy = load_.busy / std::min(cpus_, 1.0);
    const double runnable = load_.pressure > 50 ? std::max(busy, quota_->runnable_threads()) : busy;
    load_.la1 = own_la1_ = own_la1_ * fade + runnable * (1 - fade);
  } else {
    ::getloadavg(&load_.la1, 1);
  }
  // A CPU that is waking from idleness is slower than it will be under a task.
  if (now < next_speed_) return;
  next_speed_ = now + (load_.speed == 0 ? kSurveyPeriod : std::chrono::minutes(5));
  load_.speed = std::max(load_.speed, measure_speed());
}

double Sampler::free_kb() const {
  double free = number_in("/proc/meminfo", 1, "MemAvailable:").value_or(0);
  if (limits_memory_) free = std::min(free, cgroup_free_kb().value_or(free));
  const double grant = granted("LB_MEMORY_KB");
  const auto receiver = dir_ && std::isfinite(grant) ? running_daemon(*dir_, "lbrm") : std::nullopt;
  const double used = receiver ? static_cast<double>(activity_of(*receiver).memory_kb) : 0;
  return std::round(std::clamp(grant - used, 1.0, std::max(free, 1.0)));
}

Load Sampler::sample() {
  const auto now = wire::Clock::now();
  if (now >= next_survey_) {
    next_survey_ = now + kSurveyPeriod;
    survey(now);
  }
  const auto used =
      quota_ ? quota_->used_seconds() : busy_ticks() / static_cast<double>(::sysconf(_SC_CLK_TCK));
  load_.ncpus = std::min(cpus_, granted("LB_CPUS"));
  load_.idle = std::clamp(cpus_ - use_.update(used, now), 0.0, load_.ncpus);
  load_.busy = load_.ncpus - load_.idle;
  const bool is_in_use = load_.busy > 0.2 * std::min(load_.ncpus, 1.0);
  const auto board = is_in_use && dir_ ? read_file(dir_->eligible_list()) : std::nullopt;
  load_.queued = board && remote::NoticeBoard::parse(*board).has_queue ? 1 : 0;
  if (now - memory_read_ >= std::chrono::milliseconds(is_in_use ? 450 : 4000)) {
    memory_read_ = now;
    load_.freemem = free_kb();
    const auto stalled =
        quota_ ? quota_->stalled_seconds() : stalled_seconds_in("/proc/pressure/cpu");
    load_.pressure = std::min(std::round(100 * stall_.update(stalled, now)), 100.0);
  }
  return load_;
}

}  // namespace lb::daemons
