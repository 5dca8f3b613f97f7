#include "daemons/sim/host.hpp"

#include <cmath>
#include <utility>

namespace lb::daemons::sim {

void Host::advance(double now) {
  // The seconds in which nothing ran had reports of their own, which said so.
  if (is_idle() && busy_seconds_ == 0) reported_ = std::max(reported_, std::floor(now));
  const double seconds = now - std::exchange(advanced_, now);
  clock_ += seconds * pace();
  busy_seconds_ += seconds * std::min(spec_.cpus, processes());
}

void Host::add_owner_processes(double count, double now) {
  advance(now);
  owner_processes_ += count;
  if (owner_processes_ < 1e-9) owner_processes_ = 0;
}

void Host::start(size_t task, double work, double now) {
  advance(now);
  in_order_.emplace(ends_at_[task] = clock_ + work, task);
}

double Host::work_left(size_t task, double now) {
  advance(now);
  return std::max(ends_at_.at(task) - clock_, 0.0);
}

double Host::stop(size_t task, double now) {
  const double left = work_left(task, now);
  in_order_.erase({ends_at_.extract(task).mapped(), task});
  return left;
}

std::optional<std::pair<double, size_t>> Host::next_end() const {
  if (in_order_.empty()) return std::nullopt;
  const auto [reading, task] = *in_order_.begin();
  return std::pair(advanced_ + std::max(reading - clock_, 0.0) / pace(), task);
}

Load Host::report(double now) {
  constexpr double kPlentyOfMemory = 1e9;
  advance(now);
  const double seconds = now - std::exchange(reported_, now);
  const double busy = seconds > 0 ? std::min(spec_.cpus, std::exchange(busy_seconds_, 0) / seconds)
                                  : std::min(spec_.cpus, processes());
  return {.la1 = processes(),
          .freemem = kPlentyOfMemory,
          .ncpus = spec_.cpus,
          .busy = busy,
          .idle = spec_.cpus - busy,
          .speed = spec_.speed};
}

}  // namespace lb::daemons::sim
