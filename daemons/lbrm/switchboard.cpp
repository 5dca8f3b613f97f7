#include "daemons/lbrm/switchboard.hpp"

#include <poll.h>

#include <utility>

#include "base/descriptors.hpp"

namespace lb::daemons {
namespace {

using planner::PipePlan;

constexpr std::chrono::seconds kArrivalLasts{30};

bool is_awaited(const auto& key) { return !std::get<2>(key).empty(); }

wire::Channel& slot(remote::Admission& admission, size_t index) {
  const size_t tasks = admission.channels.size();
  return index < tasks ? admission.channels[index] : admission.pipes[index - tasks];
}

std::string what_is_missing(const remote::Admission& admission) {
  for (size_t i = 0; i < admission.pipes.size(); ++i) {
    const PipePlan& pipe = admission.request.pipes[i];
    if (pipe.kind == PipePlan::Kind::kSink && !admission.pipes[i].is_open())
      return remote::pipe_failure(pipe);
  }
  return "not all its tasks have joined";
}

}  // namespace

std::vector<Switchboard::Key> Switchboard::keys_of(const Sender& sender,
                                                   const wire::Request& request) {
  std::vector<Key> keys(1);
  for (const wire::TaskRequest& task : std::span(request.tasks).subspan(1)) {
    keys.emplace_back(sender.user, sender.machine, wire::join_name(request.job, task.number));
  }
  for (const PipePlan& pipe : request.pipes) {
    keys.emplace_back(sender.user, pipe.machine,
                      pipe.kind == PipePlan::Kind::kSink ? pipe.rendezvous : "");
  }
  return keys;
}

void Switchboard::gather(const Sender& sender, remote::Admission admission, Milliseconds patience) {
  std::vector<Key> keys = keys_of(sender, admission.request);
  Gathering gathering{std::move(admission), Clock::now() + patience, std::move(keys)};
  if (try_to_complete(gathering)) return;
  const auto added = gatherings_.insert(gatherings_.end(), std::move(gathering));
  for (const Key& key : added->keys) {
    if (is_awaited(key)) awaited_.try_emplace(key, added);
  }
  sweep_soon();
}

void Switchboard::turn_away(const Sender& sender, const wire::Request& request) {
  for (const Key& key : keys_of(sender, request)) {
    if (is_awaited(key) && has_room_for(sender.user))
      arrivals_[key] = {{}, Clock::now() + kArrivalLasts};
  }
  sweep_soon();
}

void Switchboard::arrive(const Sender& sender, const std::string& name, wire::Channel channel) {
  const Key key{sender.user, sender.machine, name};
  if (!awaited_.contains(key) && !has_room_for(sender.user)) return;
  arrivals_.try_emplace(key, Arrival{std::move(channel), Clock::now() + kArrivalLasts});
  sweep_soon();
  const auto found = awaited_.find(key);
  if (found != awaited_.end() && try_to_complete(*found->second)) forget(found->second);
}

bool Switchboard::has_room_for(const std::string& user) const {
  constexpr ptrdiff_t kMostUnclaimed = 2048;
  return std::ssize(arrivals_) < kMostUnclaimed ||
         std::distance(arrivals_.lower_bound({user, "", ""}),
                       arrivals_.lower_bound({user + '\0', "", ""})) < kMostUnclaimed;
}

bool Switchboard::try_to_complete(Gathering& gathering) {
  bool complete = true;
  for (size_t i = 0; i < gathering.keys.size(); ++i) {
    wire::Channel& channel = slot(gathering.admission, i);
    if (!is_awaited(gathering.keys[i]) || channel.is_open()) continue;
    if (auto arrival = arrivals_.extract(gathering.keys[i]))
      channel = std::move(arrival.mapped().channel);
    complete = complete && channel.is_open();
  }
  if (complete) handlers_.on_complete(std::move(gathering.admission));
  return complete;
}

void Switchboard::forget(std::list<Gathering>::iterator gathering) {
  for (const Key& key : gathering->keys) {
    if (const auto found = awaited_.find(key);
        found != awaited_.end() && found->second == gathering)
      awaited_.erase(found);
  }
  gatherings_.erase(gathering);
}

void Switchboard::sweep_soon() {
  if (!std::exchange(sweep_is_due_, true)) sweep_.after(Milliseconds(100), [this] { sweep(); });
}

void Switchboard::sweep() {
  sweep_is_due_ = false;
  const Clock::time_point now = Clock::now();
  std::erase_if(arrivals_, [&](const auto& entry) { return entry.second.deadline <= now; });
  for (auto next = gatherings_.begin(); next != gatherings_.end();) {
    const auto gathering = next++;
    const bool abandoned = events_now(gathering->admission.channels[0].fd(), POLLRDHUP) != 0;
    if (!abandoned && now < gathering->deadline) continue;
    const std::string reason = what_is_missing(gathering->admission);
    handlers_.on_timeout(std::move(gathering->admission), reason);
    forget(gathering);
  }
  if (!arrivals_.empty() || !gatherings_.empty()) sweep_soon();
}

}  // namespace lb::daemons
