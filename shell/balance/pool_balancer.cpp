#include "shell/balance/pool_balancer.hpp"

#include "base/environment.hpp"
#include "planner/signature.hpp"
#include "remote/client/job.hpp"
#include "remote/client/pool_view.hpp"
#include "remote/client/send_manager.hpp"
#include "remote/files/programs.hpp"
#include "remote/stand_in/whereabouts.hpp"
#include "shell/balance/pacer.hpp"

namespace lb::shell {
namespace {

std::vector<remote::CommandStep> commands_of(std::span<const Step> steps,
                                             const remote::NoticeBoard& board) {
  std::vector<remote::CommandStep> commands;
  for (const Step& step : steps) {
    remote::CommandStep& converted =
        commands.emplace_back(remote::CommandStep{{}, step.background});
    for (const std::optional<ExpandedCommand>& stage : step.stages) {
      std::optional<remote::Command>& command = converted.stages.emplace_back();
      if (!stage) continue;
      command = {stage->program,
                 stage->argv,
                 stage->environment,
                 stage->wanted_machine,
                 stage->trace_fd,
                 stage->has_redirections,
                 board.may_be_eligible(stage->program)};
      // Output can always be relayed, so such a stage can be promised a pipe that bypasses the
      // origin.
      if (stage->only_saves_output && step.stages.size() > 1 && &stage == &step.stages.back() &&
          !remote::leaves_holes(stage->argv))
        command->has_redirections = false;
    }
  }
  return commands;
}

class PoolDispatch final : public Dispatch {
 public:
  explicit PoolDispatch(std::unique_ptr<remote::Job> job) : job_(std::move(job)) {}

  void enter(size_t stage, std::span<const int> redirected) override {
    job_->enter(stage, redirected);
  }
  void start(size_t stage, const StageDescriptors& descriptors) override {
    job_->start(stage, {.pipe_in = descriptors.pipe_in,
                        .pipe_out = descriptors.pipe_out,
                        .opened = descriptors.opened});
  }
  void commit() override { job_->commit(); }

 private:
  std::unique_ptr<remote::Job> job_;
};

class PoolBalancer final : public Balancer {
 public:
  explicit PoolBalancer(VariableLookup variable) : variable_(std::move(variable)) {}

  bool might_move(std::span<const Glimpse> stages, bool beneath_ampersand) override {
    for (size_t i = 0; i < stages.size(); ++i) {
      const remote::Wish wish = remote::wish_of(stages[i].wanted_machine);
      if (wish == remote::Wish::kLocal) continue;
      if (wish == remote::Wish::kAuto &&
          (!pool(beneath_ampersand).board().may_be_eligible(stages[i].program) ||
           is_brief(stages.first(i + 1), beneath_ampersand)))
        continue;
      // A remote task's own commands do not hop again.
      return variable_("LB_MACHINE").empty();
    }
    return false;
  }

  std::unique_ptr<Dispatch> place(std::span<const Step> steps, bool beneath_ampersand) override {
    const auto& machine = pool(beneath_ampersand).machine();
    auto job = remote::Job::place(
        machine, {.name = steps[0].location, .pid = shell_, .siblings = pacer_.siblings()},
        commands_of(steps, view_.board()), beneath_ampersand);
    return job ? std::make_unique<PoolDispatch>(std::move(job)) : nullptr;
  }

  void before_fork() override { pool(); }

  void keep_pace(size_t running_jobs, const std::function<char* const*()>& environment) override {
    if (running_jobs == 0 || !pool().machine()) return;
    if (!pacer_.keep_pace(running_jobs, view_.board().sending_ms)) return;
    remote::Job::warm_up(copy_environment(environment()));
  }

  std::string describe(std::span<const Step> steps) override {
    return remote::describe_plan(pool().machine(), commands_of(steps, view_.board()));
  }

  std::vector<std::string> machine_names() override { return pool().machine_names(); }

  std::string whereabouts(pid_t child) override {
    return pool().machine() ? remote::whereabouts_of(child) : "";
  }

 private:
  // Whether the last of these stages is known to be too short to gain. A mistake about a background
  // job would be made for its whole loop, so there only small files that it names are believed.
  bool is_brief(std::span<const Glimpse> stages, bool beneath_ampersand) const {
    constexpr uint64_t kSmallFile = 256 << 10;
    const Glimpse& last = stages.back();
    const auto& notices = view_.board().brief;
    if (notices.empty() || last.is_traced) return false;
    const auto notice = notices.find(planner::short_hash(last.program, last.argv.subspan(1)));
    if (notice == notices.end()) return false;
    for (auto stage = stages.rbegin(); stage != stages.rend() && !stage->argv.empty(); ++stage) {
      if (const uint64_t bytes = remote::input_size(stage->argv, stage->is_redirected))
        return bytes <= notice->second.most_bytes && (!beneath_ampersand || bytes <= kSmallFile);
      if (beneath_ampersand) return false;
    }
    return notice->second.unsized;
  }

  const remote::PoolView& pool(bool beneath_ampersand = false) {
    view_.update(variable_("LB_DIR"), beneath_ampersand, pacer_.siblings());
    return view_;
  }

  VariableLookup variable_;
  remote::PoolView view_;
  Pacer pacer_;
  const pid_t shell_ = ::getpid();
};

}  // namespace

std::unique_ptr<Balancer> make_pool_balancer(VariableLookup variable) {
  return std::make_unique<PoolBalancer>(std::move(variable));
}

}  // namespace lb::shell
