#pragma once

#include <functional>
#include <map>

namespace lb::daemons::sim {

// What is to happen, and when. Events of one moment come in the order in which they were planned.
class Agenda {
 public:
  using Key = std::pair<double, uint64_t>;

  double now() const { return now_; }
  Key at(double time, std::function<void()> event) {
    return events_.emplace(Key(std::max(time, now_), ++planned_), std::move(event)).first->first;
  }
  Key after(double delay, std::function<void()> event) {
    return at(now_ + delay, std::move(event));
  }
  // It may have happened already.
  void cancel(const Key& key) { events_.erase(key); }

  // False if there is no event until then.
  bool run_next(double until) {
    if (events_.empty() || events_.begin()->first.first > until) return false;
    const auto next = events_.extract(events_.begin());
    now_ = next.key().first;
    next.mapped()();
    return true;
  }

 private:
  std::map<Key, std::function<void()>> events_;
  uint64_t planned_ = 0;
  double now_ = 0;
};

}  // namespace lb::daemons::sim
