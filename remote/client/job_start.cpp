// What happens in a stage's own process.
#include "base/descriptors.hpp"
#include "remote/client/job.hpp"
#include "remote/relay/process_state.hpp"
#include "remote/stand_in/stand_in.hpp"

namespace lb::remote {
namespace {

wire::Launch launch_of(const Survey& survey, bool must_be_exact) {
  return {capture_process_state(), survey.descriptions, survey.terminal, must_be_exact};
}

}  // namespace

void Job::enter(size_t stage, std::span<const int> redirected) {
  if (doomed_) ::_exit(kStatusCannotRun);
  if (has_followers_ && stage == leader_) lead();
  std::erase_if(stages_, [&](const Stage& each) { return each.position != stage; });
  std::vector<int> taken{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  taken.insert(taken.end(), redirected.begin(), redirected.end());
  line_.avoid(taken);
  for (Stage& own : stages_) {
    own.to_follower.reset();
    if (has_followers_ && own.from_leader) follow(own);
    own.held.avoid(redirected);
    if (contains(redirected, own.trace_output.get()))
      own.trace_output = duplicate_high(own.trace_output.get(), redirected);
  }
}

void Job::start(size_t stage, Plumbing plumbing) {
  Stage& own = stage_at(stage);
  plumbing.direct_in = own.direct_in;
  plumbing.direct_out = own.direct_out;

  if (stage == leader_ && !has_followers_) {
    start_in_turn(own, plumbing);
  } else if (length_ == 1) {
    while (!own.machine.empty()) start_alone(own, plumbing);
  } else if (!own.machine.empty()) {
    start_held(own, plumbing);
  }
  trace(own);
  if (own.counted) line_.announce(query_.job, own.task, placed_task(own));
}

void Job::start_in_turn(Stage& stage, const Plumbing& plumbing) {
  ask_for_placements();
  const bool was_sent = !stage.machine.empty();
  while (!stage.machine.empty()) start_alone(stage, plumbing);
  if (was_sent && !stage.is_open()) await_origin(stage);
}

// The job has to stay after all, and the slot that it got was on another machine.
void Job::await_origin(const Stage& stage) {
  query_.graph.tasks[stage.task].machine = dir_.machine();
  await_turn();
}

void Job::start_alone(Stage& stage, const Plumbing& plumbing) {
  const bool pinned = stage.wish == Wish::kPinned;
  const Survey survey = survey_descriptors(plumbing);
  if (!prepare(stage, survey, false)) return;
  if (!survey.complete) fail(stage, {}, survey.inexact, kStatusCannotRun);
  wire::Request request = new_request(pinned);
  request.tasks = {*stage.request};
  wire::Launch launch = launch_of(survey, !pinned);
  {
    StandInSignals signals;
    Offer offer(dir_, stage.machine, std::move(request), launch);
    const wire::Verdict refusal = conclude(stage, offer, std::move(launch), plumbing, signals);
    if (!note_refusal(stage, refusal)) fail(stage, {}, stage.reason, kStatusCannotRun);
  }
  ask_for_placements();
}

void Job::start_held(Stage& stage, const Plumbing& plumbing) {
  const bool may_return = stage.wish != Wish::kPinned && !stage.direct_in && !stage.direct_out;
  const Survey survey = survey_descriptors(plumbing);
  std::string objection = objection_to(survey, *stage.request);
  if (survey.complete && (!may_return || objection.empty())) {
    wire::Launch launch = launch_of(survey, may_return);
    StandInSignals signals;
    Offer offer(dir_, stage.machine, std::move(stage.held), stage.position, launch);
    objection = conclude(stage, offer, std::move(launch), plumbing, signals).reason;
  }
  if (may_return) {
    stage.held = {};
    return keep_here(stage, "not on " + stage.machine + ": " + objection);
  }
  fail(stage, survey.descriptions, "cannot run on " + stage.machine + ": " + objection,
       kStatusCannotRun);
}

// Returns only if the task has certainly not started.
wire::Verdict Job::conclude(Stage& stage, Offer& offer, wire::Launch launch,
                            const Plumbing& plumbing, StandInSignals& signals) {
  const Answer& answer = offer.await(signals.queue);
  if (!answer.accepted()) signals.sentinel.dismiss();
  if (!answer.lost.empty()) fail(stage, launch.descriptions, answer.lost, kStatusLost);
  if (!answer.accepted()) return answer.verdicts[0];
  trace(stage);
  line_.announce(query_.job, stage.task, placed_task(stage));
  stand_in_for({stage.machine, caller_, stage.command.argv, std::move(stage.request->claims),
                std::move(launch), answer.started, plumbing, line_.fd(),
                [&](const wire::Usage& usage, bool failed) { line_.report(usage, failed); },
                [&](const Activity& activity) { line_.report(activity); }},
               std::move(offer.take_channels()[0]), signals);
}

planner::Task Job::placed_task(const Stage& stage) const {
  planner::Task task = query_.graph.tasks[stage.task];
  task.machine = stage.machine.empty() ? wire::kLocal : stage.machine;
  return task;
}

void Job::fail(const Stage& stage, std::span<const wire::Description> descriptions,
               const std::string& text, int status) const {
  fail_pipeline(caller_, descriptions, STDERR_FILENO, stage.command.argv[0], text);
  ::_exit(status);
}

}  // namespace lb::remote
