#include "remote/relay/relay.hpp"

namespace lb::remote {
namespace {

bool concerns_task(FrameKind kind) {
  return kind == FrameKind::kSignal || kind == FrameKind::kStopped || kind == FrameKind::kExit ||
         kind == FrameKind::kNoExec || kind == FrameKind::kLost || kind == FrameKind::kSeek ||
         kind == FrameKind::kBusy;
}

}  // namespace

Relay::Relay(wire::Channel channel, Control control)
    : link_(std::move(channel)), control_(std::move(control)) {}

void Relay::prepare(std::vector<pollfd>& set) {
  first_slot_ = set.size();
  polled_.clear();
  link_.flush();
  for (const auto& [id, stream] : streams_) {
    if (const auto events = stream->finished() ? std::nullopt : stream->interest()) {
      set.push_back({stream->fd(), *events, 0});
      polled_.push_back(stream.get());
    }
  }
  set.push_back(link_.interest());
}

void Relay::serve(std::span<const pollfd> set) {
  // Data goes before ends: once standard error has ended, a failed write cannot be reported.
  for (const bool has_data : {true, false}) {
    for (size_t i = 0; i < polled_.size(); ++i) {
      const short events = set[first_slot_ + i].revents;
      if (events != 0 && ((events & POLLIN) != 0) == has_data && !polled_[i]->finished())
        polled_[i]->ready(events);
    }
  }
  if ((set[first_slot_ + polled_.size()].revents & ~POLLOUT) != 0) link_.receive();
  deliver_frames();
}

void Relay::deliver_frames() {
  while (const auto frame = link_.next()) {
    if (concerns_task(frame->kind)) {
      if (control_) control_(*frame);
    } else if (const auto found = streams_.find(frame->stream); found != streams_.end()) {
      found->second->receive(*frame);
    }
  }
}

void Relay::task_ended() {
  for (const auto& [id, stream] : streams_) {
    if (!stream->finished()) stream->task_ended();
  }
}

bool Relay::finished() const {
  return std::ranges::all_of(streams_, [](const auto& entry) { return entry.second->finished(); });
}

bool Relay::needs_link() const {
  return std::ranges::any_of(streams_,
                             [](const auto& entry) { return entry.second->needs_link(); });
}

}  // namespace lb::remote
