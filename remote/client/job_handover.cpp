// A background pipeline is placed after its stages have been forked, since the shell must not wait.
// The first stage that may move waits for all of them, reserves, and hands each its part.
#include <poll.h>

#include "base/descriptors.hpp"
#include "remote/client/job.hpp"
#include "remote/stand_in/whereabouts.hpp"
#include "remote/wire/codec.hpp"

namespace lb::remote {

bool Job::connect_followers() {
  for (Stage& stage : stages_) {
    if (!stage.is_open()) continue;
    if (!leader_) {
      leader_ = stage.position;
      continue;
    }
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return false;
    stage.to_follower = duplicate_high(Fd(ends[0]).get());
    stage.from_leader = duplicate_high(Fd(ends[1]).get());
    if (!stage.to_follower || !stage.from_leader) return false;
    has_followers_ = true;
  }
  return true;
}

void Job::lead() {
  for (Stage& stage : stages_) stage.from_leader.reset();
  ask_for_placements();
  // A receiver would wait in vain for a stage that has been killed meanwhile.
  const bool is_whole = std::ranges::none_of(stages_, [](const Stage& stage) {
    return stage.to_follower && (events_now(stage.to_follower.get(), POLLIN) & POLLHUP) != 0;
  });
  for (Stage& stage : stages_) {
    if (!is_whole) keep_here(stage, "another stage has ended");
  }
  const auto is_sent = [](const Stage& stage) { return !stage.machine.empty(); };
  const bool was_sent = std::ranges::any_of(stages_, is_sent);
  reserve();
  if (was_sent && std::ranges::none_of(stages_, is_sent) &&
      std::ranges::none_of(stages_, &Stage::is_open))
    await_origin(stage_at(*leader_));
  for (Stage& stage : stages_) {
    if (!stage.to_follower) continue;
    std::string part =
        wire::encode_line(wire::Line::of(stage.machine, stage.reason + stage.setbacks,
                                         stage.counted, stage.direct_in, stage.direct_out));
    part.pop_back();
    const int held = stage.held.fd();
    wire::send_parcel(stage.to_follower.get(), part, {&held, stage.held.is_open() ? 1U : 0U});
  }
}

void Job::follow(Stage& stage) {
  const WaitingMark mark;
  const wire::Parcel parcel = wire::receive_parcel(stage.from_leader.get());
  stage.from_leader.reset();
  if (parcel.bytes.empty()) return keep_here(stage, "another stage has ended");
  const wire::Line part = wire::decode_line(parcel.bytes);
  stage.counted = part.flag(2);
  if (parcel.descriptors.empty()) return keep_here(stage, part.word(1));
  stage.machine = part.word(0);
  stage.reason = part.word(1);
  stage.direct_in = part.flag(3);
  stage.direct_out = part.flag(4);
  // Only redirections have yet to be judged against the files that it names.
  if (!stage.command.has_redirections) stage.request.emplace();
  if (prepare(stage, {}, false))
    stage.held = wire::Channel(duplicate_high(parcel.descriptors[0].get()));
}

}  // namespace lb::remote
