#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "remote/relay/stream.hpp"

namespace lb::remote {

// The streams over one link. The stand-in and the keeper each drive one from a poll loop.
class Relay {
 public:
  using Control = std::function<void(const Frame&)>;

  // `control` gets the frames that concern the task and not one of its streams.
  Relay(wire::Channel channel, Control control);

  Link& link() { return link_; }

  template <class Kind, class... Arguments>
  Kind& add(int id, Arguments&&... arguments) {
    auto stream = std::make_unique<Kind>(link_, id, std::forward<Arguments>(arguments)...);
    Kind& added = *stream;
    streams_[id] = std::move(stream);
    return added;
  }

  // One round of the loop: append to the poll set, poll, then serve the same set.
  void prepare(std::vector<pollfd>& set);
  void serve(std::span<const pollfd> set);
  void deliver_frames();

  void task_ended();
  bool finished() const;
  bool needs_link() const;

 private:
  Link link_;
  Control control_;
  std::map<int, std::unique_ptr<Stream>> streams_;
  size_t first_slot_ = 0;
  std::vector<Stream*> polled_;
};

}  // namespace lb::remote
