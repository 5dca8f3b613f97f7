#include "shell/balance/pool_balancer.hpp"

#include "remote/client/job.hpp"
#include "remote/client/pool_view.hpp"
#include "remote/client/send_manager.hpp"
#include "remote/relay/whereabouts.hpp"

namespace lb::shell {
namespace {

std::vector<remote::CommandStep> commands_of(std::span<const Step> steps) {
  std::vector<remote::CommandStep> commands;
  for (const Step& step : steps) {
    remote::CommandStep& converted =
        commands.emplace_back(remote::CommandStep{{}, step.background});
    for (const std::optional<ExpandedCommand>& stage : step.stages) {
      std::optional<remote::Command>& command = converted.stages.emplace_back();
      if (!stage) continue;
      command = {stage->program,        stage->argv,     stage->environment,
                 stage->wanted_machine, stage->trace_fd, stage->has_redirections};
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

  bool might_move(std::string_view program, std::string_view wanted_machine) override {
    const remote::Wish wish = remote::wish_of(wanted_machine);
    if (wish == remote::Wish::kLocal) return false;
    // A remote task's own commands do not hop again.
    return (wish != remote::Wish::kAuto || pool().may_be_eligible(program)) &&
           variable_("LB_MACHINE").empty();
  }

  std::unique_ptr<Dispatch> place(std::span<const Step> steps, bool beneath_ampersand) override {
    std::vector<remote::CommandStep> commands = commands_of(steps);
    commands[0].background = beneath_ampersand;
    auto job = remote::Job::place(pool().machine(), {steps[0].location, shell_}, commands);
    return job ? std::make_unique<PoolDispatch>(std::move(job)) : nullptr;
  }

  std::string describe(std::span<const Step> steps) override {
    return remote::describe_plan(pool().machine(), commands_of(steps));
  }

  std::vector<std::string> machine_names() override { return pool().machine_names(); }

  std::string whereabouts(pid_t child) override {
    return pool().machine() ? remote::whereabouts_of(child) : "";
  }

 private:
  const remote::PoolView& pool() {
    view_.update(variable_("LB_DIR"));
    return view_;
  }

  VariableLookup variable_;
  remote::PoolView view_;
  const pid_t shell_ = ::getpid();
};

}  // namespace

std::unique_ptr<Balancer> make_pool_balancer(VariableLookup variable) {
  return std::make_unique<PoolBalancer>(std::move(variable));
}

}  // namespace lb::shell
