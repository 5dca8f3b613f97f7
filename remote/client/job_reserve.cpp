// Reserving every remote stage of a pipeline before any stage starts.
#include <poll.h>

#include <list>
#include <utility>

#include "remote/client/job.hpp"

namespace lb::remote {
namespace {

using wire::Refusal;

bool has_own_refusal(const Offer& offer) {
  return offer.answer() && std::ranges::any_of(offer.answer()->verdicts, [](const auto& verdict) {
           return verdict.refusal && verdict.refusal != Refusal::kCompanion;
         });
}

// All are served at once: one machine's answer may depend on another's questions being answered.
void await_all(std::list<Offer>& offers) {
  auto deadline = wire::Clock::time_point::max();
  while (wire::Clock::now() < deadline) {
    std::vector<pollfd> set;
    for (Offer& offer : offers) {
      offer.advance();
      if (has_own_refusal(offer)) return;
      if (!offer.answer()) {
        set.push_back({offer.fd(), POLLIN, 0});
      } else if (!offer.answer()->accepted()) {
        // The machine that is the cause, if there is one, will say so in a moment.
        deadline = std::min(deadline, wire::Clock::now() + kOfferTick);
      }
    }
    if (set.empty()) return;
    ::poll(set.data(), set.size(), kOfferTick.count());
  }
}

}  // namespace

void Job::reserve() {
  while (!try_to_reserve() && !doomed_) ask_for_placements();
}

// A stage without redirections will have the shell's own descriptors, so these can be judged now.
void Job::prepare_stages() {
  for (Stage& stage : stages_) {
    if (stage.machine.empty() || stage.request) continue;
    Plumbing plumbing;
    if (stage.position > 0) plumbing.replaced.push_back(STDIN_FILENO);
    if (stage.position + 1 < length_) plumbing.replaced.push_back(STDOUT_FILENO);
    const bool known = stage.wish != Wish::kPinned && !stage.command.has_redirections;
    prepare(stage, known ? survey_descriptors(plumbing) : Survey(), true);
  }
}

bool Job::try_to_reserve() {
  prepare_stages();
  std::vector<planner::StagePlacement> placements(length_);
  for (const Stage& stage : stages_) {
    const bool settled = stage.wish == Wish::kPinned || !stage.command.has_redirections;
    placements[stage.position] = {stage.machine, settled && direct_pipes_};
  }
  const auto plans =
      planner::plan_requests(placements, query_.job + '.' + std::to_string(attempts_));
  std::list<Offer> offers;
  for (const planner::MachinePlan& plan : plans) {
    const auto pinned = [&](size_t position) { return stage_at(position).wish == Wish::kPinned; };
    wire::Request request = new_request(std::ranges::all_of(plan.stages, pinned));
    for (const size_t position : plan.stages) request.tasks.push_back(*stage_at(position).request);
    request.pipes = plan.pipes;
    request.hold = true;
    offers.emplace_back(dir_, plan.machine, std::move(request), std::nullopt);
  }
  await_all(offers);

  if (!std::ranges::all_of(offers, [](const Offer& offer) {
        return offer.answer() && offer.answer()->accepted();
      })) {
    // If nobody objects to a task, the receivers cannot reach each other: go by way of the origin.
    const bool blames_pipes = std::ranges::none_of(offers, has_own_refusal);
    if (blames_pipes && std::exchange(direct_pipes_, false)) return false;
    for (const Offer& offer : offers) {
      if (offer.answer()) heed_refusals(offer.answer()->verdicts, blames_pipes);
    }
    return false;
  }
  auto plan = plans.begin();
  for (Offer& offer : offers) hold(offer, *plan++);
  for (Stage& stage : stages_) {
    stage.direct_in = stage.position > 0 && planner::pipes_directly(placements, stage.position - 1);
    stage.direct_out = planner::pipes_directly(placements, stage.position);
  }
  return true;
}

void Job::heed_refusals(std::span<const wire::Verdict> verdicts, bool companions_too) {
  for (const wire::Verdict& verdict : verdicts) {
    if (doomed_ || !verdict.refusal || (verdict.refusal == Refusal::kCompanion && !companions_too))
      continue;
    Stage& stage = stage_at(verdict.task);
    doomed_ = !note_refusal(stage, verdict);
    if (doomed_) complain(STDERR_FILENO, caller_, stage.command.argv[0], stage.reason);
  }
}

void Job::hold(Offer& offer, const planner::MachinePlan& plan) {
  constexpr int kStandard[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  std::vector<wire::Channel> channels = offer.take_channels();
  for (size_t i = 0; i < channels.size(); ++i) {
    channels[i].avoid(kStandard);
    stage_at(plan.stages[i]).held = std::move(channels[i]);
  }
}

Job::Stage& Job::stage_at(size_t position) {
  return *std::ranges::find(stages_, position, &Stage::position);
}

}  // namespace lb::remote
