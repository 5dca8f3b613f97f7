#include "remote/lbrun/pilot.hpp"

#include <climits>
#include <utility>

#include "planner/checkpoints.hpp"
#include "remote/client/send_manager.hpp"
#include "remote/files/witness.hpp"

namespace lb::remote {
namespace {

using wire::Clock;

// A machine that did not take the task is left alone for this many checkpoints.
constexpr int kCheckpointsShunned = 100;
// A task that will not move, or that no machine takes, is asked less and less often.
constexpr int kMostDoublings = 6;

Clock::time_point in_seconds(double seconds) {
  return Clock::now() + std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(seconds));
}

uint64_t milliseconds_since(Clock::time_point then) {
  return (Clock::now() - then) / wire::Milliseconds(1);
}

}  // namespace

Pilot::Pilot(std::optional<MachineDir> origin, const Command& command, double mean_seconds)
    : origin_(std::move(origin)),
      mean_seconds_(mean_seconds),
      chance_(std::hash<std::string>()(random_name())) {
  const CommandStep step{{command}};
  if (origin_) query_ = query_for({&step, 1}, origin_->machine());
}

Leg Pilot::next_leg(uint64_t state_bytes) {
  state_bytes_ = state_bytes;
  run_began_ = Clock::now();
  query_.job = "movable." + random_name();
  plan_question();
  const wire::MoveAdvice advice = std::exchange(advice_, {});
  const bool moves = advice.destination != advice.host;
  aimed_at_ = moves ? advice.destination : "";
  return {query_.job, advice.destination,
          moves ? "moved from " + advice.host + ": " + advice.reason : "started again"};
}

void Pilot::plan_question() {
  const double mean = mean_seconds_ * (1 << std::min(failed_moves_, kMostDoublings));
  due_ =
      in_seconds(planner::pause_before_checkpoint(mean, std::uniform_real_distribution()(chance_)));
}

int Pilot::milliseconds_to_wait() const {
  const auto left = std::chrono::ceil<wire::Milliseconds>(due_ - Clock::now()).count();
  return origin_ ? static_cast<int>(std::clamp<int64_t>(left, 0, INT_MAX)) : -1;
}

bool Pilot::wants_move() {
  if (!origin_ || Clock::now() < due_) return false;
  const std::optional<wire::MoveAdvice> advice = ask();
  const std::string aim = advice ? std::exchange(aimed_at_, "") : "";
  if (!aim.empty()) failed_moves_ = aim == advice->host ? 0 : failed_moves_ + 1;
  if (advice_.destination != advice_.host) ++failed_moves_;
  plan_question();
  if (!advice) return false;
  advice_ = *advice;
  if (!aim.empty() && aim != advice_.host) {
    shunned_.emplace_back(aim, in_seconds(kCheckpointsShunned * mean_seconds_));
    advice_.destination = advice_.host;
  }
  return advice_.destination != advice_.host;
}

std::optional<wire::MoveAdvice> Pilot::ask() {
  std::erase_if(shunned_, [](const auto& each) { return each.second <= Clock::now(); });
  query_.refusals.clear();
  for (const auto& [machine, until] : shunned_)
    query_.refusals.push_back({0, machine, wire::Refusal::kFiles});
  wire::Message question = query_message(origin_->machine(), query_);
  wire::write_checkpoint(
      question, {milliseconds_since(began_), milliseconds_since(run_began_), state_bytes_});
  try {
    if (const auto reply = ask_send_manager(*origin_, question))
      return wire::read_move_advice(*reply);
  } catch (const wire::Error&) {
    // Without advice, the task stays.
  }
  return std::nullopt;
}

}  // namespace lb::remote
