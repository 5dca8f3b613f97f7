#pragma once

#include <memory>

#include "remote/client/command.hpp"
#include "remote/client/offer.hpp"
#include "remote/client/send_manager.hpp"
#include "remote/stand_in/failure.hpp"
#include "remote/stand_in/group_sentinel.hpp"
#include "remote/stand_in/survey.hpp"

namespace lb::remote {

// One pipeline, from its placement to the start of its stages. The caller forks a child for each
// stage, which calls enter() at once, and start() in place of exec.
class Job {
 public:
  // Places the first step; the others are what will follow. A pipeline's remote stages are all
  // reserved before this returns, unless it is a background job: that waits for a free CPU in its
  // own processes. Null means that the caller can simply run everything here.
  static std::unique_ptr<Job> place(const std::optional<MachineDir>& dir, Caller caller,
                                    std::span<const CommandStep> steps, bool background = false);

  // Finds out in the parent what each of its stand-ins would otherwise find out again.
  static void warm_up(std::span<const std::string> environment);

  // Ends the process if the pipeline cannot start whole. The caller may then overwrite the standard
  // descriptors and those in `redirected`.
  void enter(size_t stage, std::span<const int> redirected);
  // Returns only if the command is to be executed here.
  void start(size_t stage, Plumbing plumbing);
  // In the parent, after the last fork.
  void commit() { stages_.clear(); }

 private:
  struct Stage {
    Command command;
    size_t position = 0;  // in the pipeline
    size_t task = 0;      // in the query
    Wish wish = Wish::kAuto;
    std::string machine;  // empty for this one
    std::string reason;
    std::string setbacks;  // the refusals on the way, for the trace
    bool counted = false;
    std::optional<wire::TaskRequest> request;
    Fd trace_output;  // like the shell's own trace, ours escapes the command's redirections
    wire::Channel held;
    bool direct_in = false;
    bool direct_out = false;
    Fd to_follower;  // the two ends of the line on which a background stage gets its part
    Fd from_leader;

    bool is_open() const { return wish == Wish::kAuto || wish == Wish::kAny; }
  };

  Job(MachineDir dir, Caller caller, std::span<const CommandStep> steps);

  // job.cpp
  bool defer();
  bool follow_leg();
  void ask_for_placements();
  std::optional<wire::Message> await_turn();
  void keep_here(Stage& stage, std::string reason);
  bool prepare(Stage& stage, const Survey& survey, bool claims_inputs);
  wire::Request new_request(bool pinned);
  bool note_refusal(Stage& stage, const wire::Verdict& verdict);
  void trace(const Stage& stage) const;

  // job_reserve.cpp
  void reserve();
  void prepare_stages();
  bool try_to_reserve();
  void heed_refusals(std::span<const wire::Verdict> verdicts, bool companions_too);
  void hold(Offer& offer, const planner::MachinePlan& plan);
  Stage& stage_at(size_t position);

  // job_handover.cpp
  bool connect_followers();
  void lead();
  void follow(Stage& stage);

  // job_start.cpp
  void start_alone(Stage& stage, const Plumbing& plumbing);
  void start_in_turn(Stage& stage, const Plumbing& plumbing);
  void await_origin(const Stage& stage);
  void start_held(Stage& stage, const Plumbing& plumbing);
  wire::Verdict conclude(Stage& stage, Offer& offer, wire::Launch launch, const Plumbing& plumbing,
                         StandInSignals& signals);
  planner::Task placed_task(const Stage& stage) const;
  [[noreturn]] void fail(const Stage& stage, std::span<const wire::Description> descriptions,
                         const std::string& text, int status) const;

  MachineDir dir_;
  Caller caller_;
  size_t length_;
  wire::Query query_;
  SendManagerLine line_{dir_};
  std::optional<size_t> leader_;  // the stage that asks for a background job
  bool has_followers_ = false;
  std::vector<Stage> stages_;
  int attempts_ = 0;
  bool direct_pipes_ = true;
  bool doomed_ = false;
};

}  // namespace lb::remote
