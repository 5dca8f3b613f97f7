// Deciding where each stage goes.
#include "remote/client/job.hpp"

#include "base/descriptors.hpp"
#include "remote/client/jobserver.hpp"
#include "remote/files/claims.hpp"
#include "remote/files/system.hpp"

namespace lb::remote {
namespace {

constexpr int kMostAttempts = 8;

std::vector<wire::Placement> placements_in(const std::optional<wire::Message>& reply) {
  try {
    if (reply) return wire::read_placements(*reply);
  } catch (const wire::Error&) {
    // A reply that makes no sense counts as none.
  }
  return {};
}

}  // namespace

std::unique_ptr<Job> Job::place(const std::optional<MachineDir>& dir, Caller caller,
                                std::span<const CommandStep> steps, bool background) {
  std::unique_ptr<Job> job(
      new Job(dir.value_or(MachineDir("", host_name())), std::move(caller), steps));
  if (background && dir && job->defer()) return job;
  if (!dir || !job->follow_leg()) job->ask_for_placements();
  if (job->length_ > 1) job->reserve();
  const auto matters = [](const Stage& stage) { return stage.counted || !stage.machine.empty(); };
  for (const Stage& stage : job->stages_) {
    if (!stage.machine.empty()) warm_up(stage.command.environment);
  }
  if (std::ranges::any_of(job->stages_, matters)) return job;
  for (const Stage& stage : job->stages_) job->trace(stage);
  return nullptr;
}

void Job::warm_up(std::span<const std::string> environment) {
  kernel_id();
  system_signature(environment);
}

Job::Job(MachineDir dir, Caller caller, std::span<const CommandStep> steps)
    : dir_(std::move(dir)),
      caller_(std::move(caller)),
      length_(steps[0].stages.size()),
      query_(query_for(steps, dir_.machine())) {
  query_.job = dir_.machine() + '.' + std::to_string(::getpid()) + '.' + random_name();
  for (size_t position = 0; position < length_; ++position) {
    const std::optional<Command>& command = steps[0].stages[position];
    if (!command) continue;
    Stage& stage = stages_.emplace_back(
        Stage{*command, position, stages_.size(), wish_of(command->wanted_machine)});
    if (command->trace_fd >= 0) stage.trace_output = duplicate_high(command->trace_fd);
    if (std::string reason = reason_to_stay(*command, dir_.machine()); !reason.empty()) {
      keep_here(stage, std::move(reason));
    } else if (stage.wish == Wish::kPinned) {
      stage.machine = lower_case(command->wanted_machine);
      stage.reason = "LB_ON=" + printable(command->wanted_machine);
    }
  }
  // What follows an `&` runs at the same time, but will ask for itself.
  for (planner::Task& task : std::span(query_.graph.tasks).subspan(stages_.size()))
    task.later = true;
}

// A pinned stage is the user's own choice of where and when.
bool Job::defer() {
  const auto is_pinned = [](const Stage& stage) { return !stage.machine.empty(); };
  if (std::ranges::any_of(stages_, is_pinned)) return false;
  for (Stage& stage : stages_) {
    if (stage.wish == Wish::kAuto && !stage.command.may_be_eligible)
      keep_here(stage, "not eligible");
  }
  if (!connect_followers()) leader_.reset();
  has_followers_ = has_followers_ && leader_;
  return leader_.has_value();
}

// Tells whether the command is a movable one that has been told where to go.
bool Job::follow_leg() {
  if (stages_.size() != 1 || !stages_[0].command.leg) return false;
  Stage& stage = stages_[0];
  const Leg& leg = *stage.command.leg;
  query_.job = leg.job;
  stage.counted = true;
  if (leg.destination.empty() || !stage.is_open()) return false;
  stage.machine = leg.destination == dir_.machine() ? "" : leg.destination;
  stage.reason = leg.reason;
  return true;
}

void Job::ask_for_placements() {
  ++attempts_;
  if (std::ranges::none_of(stages_, &Stage::is_open)) return;
  const bool has_pool = !dir_.pool().empty();
  const bool may_ask = has_pool && attempts_ <= kMostAttempts;
  const auto placements =
      placements_in(!may_ask  ? std::nullopt
                    : leader_ ? await_turn()
                              : ask_send_manager(dir_, query_message(dir_.machine(), query_)));
  for (Stage& stage : stages_) {
    if (!stage.is_open()) continue;
    const auto found = std::ranges::find(placements, stage.task, &wire::Placement::task);
    if (found == placements.end()) {
      keep_here(stage, may_ask    ? "the LBSM does not answer"
                       : has_pool ? "too many refusals"
                                  : "there is no pool");
    } else {
      stage.machine = found->machine;
      stage.reason = found->reason;
      stage.counted = found->counted;
    }
  }
}

std::optional<wire::Message> Job::await_turn() {
  Siblings none{};
  Siblings& siblings = caller_.siblings != nullptr ? *caller_.siblings : none;
  ++siblings.arrivals;
  ++siblings.waiting;
  auto placements = line_.await_turn(query_, caller_.pid, siblings);
  --siblings.waiting;
  return placements;
}

void Job::keep_here(Stage& stage, std::string reason) {
  stage.wish = Wish::kLocal;
  stage.machine.clear();
  stage.reason = std::move(reason);
  query_.graph.tasks[stage.task].machine = wire::kLocal;
}

// Makes the stage's part of a request, or finds that it has to stay here after all.
bool Job::prepare(Stage& stage, const Survey& survey, bool claims_inputs) {
  if (stage.request) return true;
  const Command& command = stage.command;
  wire::TaskRequest task{stage.position,
                         command.program.empty() ? command.argv[0] : command.program, command.argv,
                         command.environment, stage.wish == Wish::kPinned};
  if (task.pinned) task.environment = without_jobserver(std::move(task.environment));
  std::string objection = task.pinned ? "" : survey.inexact;
  if (!task.pinned && query_.directory.empty()) objection = "its directory has no name";
  if (!task.pinned && objection.empty()) {
    std::vector<std::string> inputs;
    for (const wire::Description& file : survey.descriptions) {
      if (claims_inputs && file.kind == wire::Description::Kind::kFile) inputs.push_back(file.path);
    }
    objection = claim_files(task, query_.directory, inputs, Notes(dir_));
    if (objection.empty()) objection = objection_to(survey, task);
  }
  if (objection.empty()) {
    stage.request = std::move(task);
  } else {
    keep_here(stage, std::move(objection));
  }
  return stage.request.has_value();
}

wire::Request Job::new_request(bool pinned) {
  // A directory that has been removed is claimed under a name that no machine has.
  const wire::FileClaim removed{wire::FileClaim::Need::kSame, "/proc/(removed)"};
  return {query_.job + '.' + std::to_string(attempts_), kernel_id(),
          claim_directory(pinned).value_or(removed)};
}

// False if the stage has nowhere else to go.
bool Job::note_refusal(Stage& stage, const wire::Verdict& verdict) {
  if (stage.wish == Wish::kPinned) {
    stage.reason = "cannot run on " + printable(stage.machine) + ": " + verdict.reason;
    return false;
  }
  stage.setbacks += "; not on " + stage.machine + ": " + verdict.reason;
  query_.refusals.push_back({stage.task, stage.machine, *verdict.refusal});
  return true;
}

void Job::trace(const Stage& stage) const {
  constexpr size_t kLongestCommand = 120;
  if (!stage.trace_output) return;
  std::string words = join_words(stage.command.argv);
  if (words.size() > kLongestCommand) words.replace(kLongestCommand, words.size(), "...");
  const std::string where =
      stage.machine.empty() ? "locally on " + dir_.machine() : "on " + stage.machine;
  complain(stage.trace_output.get(), caller_, words,
           "runs " + where + " (" + printable(stage.reason + stage.setbacks) + ')');
}

}  // namespace lb::remote
