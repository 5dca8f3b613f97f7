#include "remote/stand_in/origin_ends.hpp"

#include <fcntl.h>

#include <cstring>
#include <utility>

#include "remote/relay/process_state.hpp"
#include "remote/terminal/terminal_modes.hpp"

namespace lb::remote {
namespace {

using wire::Description;
using Kind = Description::Kind;

}  // namespace

OriginEnds::OriginEnds(Relay& relay, const RemoteTask& task, int signal_fd)
    : relay_(relay), task_(task) {
  const std::vector<Description>& descriptions = task.launch.descriptions;
  std::vector<int> kept = {relay.link().fd(), signal_fd, task.spared};
  int standard_error = -1;
  for (const Description& description : descriptions) {
    kept.push_back(description.numbers[0]);
    if (contains(description.numbers, STDERR_FILENO)) standard_error = description.numbers[0];
  }
  close_all_but(kept);
  raise_descriptor_limit();
  messages_ = duplicate(standard_error);

  if (task.launch.terminal) adopt_terminal();
  for (size_t i = 0; i < descriptions.size(); ++i) {
    const bool relayed = contains(task.started.relayed_files, i);
    adopt(i, descriptions[i], relayed ? wire::relayed_kind(descriptions[i]) : descriptions[i].kind);
  }
}

void OriginEnds::adopt(size_t index, const Description& description, Kind kind) {
  Fd fd(description.numbers[0]);
  if (kind == Kind::kMetered || kind == Kind::kDuplex) {
    Fd input = kind == Kind::kDuplex ? duplicate(fd.get()) : std::exchange(fd, {});
    inputs_.push_back(&relay_.add<MeteredSource>(wire::input_stream(index), std::move(input)));
  }
  if (kind == Kind::kOutput || kind == Kind::kDuplex) {
    const bool own = description.inode == task_.plumbing.pipe_out;
    add_sink(wire::output_stream(index), std::move(fd), own ? Sharing::kOwn : Sharing::kShared,
             contains(description.numbers, STDERR_FILENO));
  } else if (kind == Kind::kInput) {
    relay_.add<Source>(wire::input_stream(index), std::move(fd));
  } else {
    held_[static_cast<int>(index)] = std::move(fd);
  }
}

// The command's own descriptors may be open one way only, or there may be none.
void OriginEnds::adopt_terminal() {
  Fd input;
  Fd output;
  for (const Description& description : task_.launch.descriptions) {
    if (description.kind != Kind::kTerminal) continue;
    const int access = description.flags & O_ACCMODE;
    if (access != O_WRONLY) input = duplicate(description.numbers[0]);
    if (access != O_RDONLY) output = duplicate(description.numbers[0]);
  }
  if (!input) input = open_controlling_terminal();
  if (!output) output = open_controlling_terminal();
  if (!input) input = duplicate(output.get());
  if (!output) output = duplicate(input.get());
  terminal_ = &relay_.add<NearTerminal>(wire::kTerminalInput, std::move(input),
                                        task_.launch.terminal->modes);
  add_sink(wire::kTerminalOutput, std::move(output), Sharing::kShared, false);
}

void OriginEnds::add_sink(int id, Fd fd, Sharing sharing, bool is_standard_error) {
  sinks_.push_back(&relay_.add<Sink>(id, std::move(fd), sharing));
  if (is_standard_error) error_sink_ = sinks_.back();
}

void OriginEnds::release_messages() {
  if (error_sink_ != nullptr && error_sink_->finished() && !has_backlog()) messages_.reset();
}

void OriginEnds::seek(int description, int64_t offset) {
  if (const auto found = held_.find(description); found != held_.end()) {
    ::lseek(found->second.get(), offset, SEEK_SET);
  }
}

bool OriginEnds::has_backlog() const { return std::ranges::any_of(sinks_, &Sink::has_backlog); }

bool OriginEnds::overran() const { return std::ranges::any_of(sinks_, &Sink::overran); }

std::optional<std::string> OriginEnds::take_failure() {
  std::optional<std::string> failure;
  for (const Sink* sink : sinks_) {
    if (sink->error() != 0) failure = std::string("write error: ") + std::strerror(sink->error());
  }
  for (const MeteredSource* input : inputs_) {
    if (input->error() != 0) failure = std::string("read error: ") + std::strerror(input->error());
  }
  return failure && !std::exchange(failure_taken_, true) ? failure : std::nullopt;
}

}  // namespace lb::remote
