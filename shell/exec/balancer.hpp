// The one place where the interpreter meets load balancing.
#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lb::shell {

// An external command whose words are all expanded.
struct ExpandedCommand {
  std::string program;  // what the search of PATH found: may be relative; empty if nothing was
  std::vector<std::string> argv;
  std::vector<std::string> environment;  // NAME=value; left empty for a command that comes later
  std::string wanted_machine;            // LB_ON, exported or not
  int trace_fd = -1;                     // under LB_TRACE: standard error, before redirections
  bool has_redirections = false;
  bool only_saves_output = false;  // its redirections send output to files of its own, and no more
};

// As much of a command as costs nothing to know.
struct Glimpse {
  std::string_view program;
  std::span<const std::string> argv;
  std::string_view wanted_machine;
  bool is_traced = false;
  bool is_redirected = false;  // and its redirections are in force
};

// A pipeline; a lone command is a pipeline of one. A stage without a value needs the shell (it is
// a built-in, a compound command, or has words with side effects): it forks here first, and the
// external commands in it are placed on their own.
struct Step {
  std::vector<std::optional<ExpandedCommand>> stages;
  bool background = false;  // the next step does not wait for this one
  std::string location;     // in the script, for messages; only of the step to be placed
};

// What the shell knows of a stage's descriptors and the kernel does not. Those that the command
// inherits are the ones without FD_CLOEXEC.
struct StageDescriptors {
  // The inodes of the pipes that the shell made for this stage alone, or 0. Redirections may have
  // copied, moved or closed them.
  ino_t pipe_in = 0;
  ino_t pipe_out = 0;
  std::vector<int> opened;  // files opened by the command's own redirections
};

// The placement of one pipeline. The shell forks a child for every stage, then calls commit().
class Dispatch {
 public:
  virtual ~Dispatch() = default;

  // In each child, first thing, with the descriptors that its redirections have yet to replace. For
  // a stage that needs the shell, returns when it may start.
  virtual void enter(size_t stage, std::span<const int> redirected) = 0;
  // In the child of an expanded stage, in place of exec: the process group, signals and
  // redirections are set. Returns only if the command is to be executed here.
  virtual void start(size_t stage, const StageDescriptors& descriptors) = 0;
  // In the shell. For a lone command that ends a forked shell there is no further fork: that
  // process calls enter() and start() itself, and nobody calls this.
  virtual void commit() = 0;
};

class Balancer {
 public:
  virtual ~Balancer() = default;

  // Asked before every external command or pipeline, so it must cost next to nothing.
  virtual bool might_move(std::span<const Glimpse> stages, bool beneath_ampersand) = 0;
  // Places the first step; the others are what will follow it. Null means that all runs here.
  // `beneath_ampersand` is also true inside a subshell or function that was started with `&`.
  virtual std::unique_ptr<Dispatch> place(std::span<const Step> steps, bool beneath_ampersand) = 0;
  // Lets it find out once what each child would otherwise find out for itself.
  virtual void before_fork() = 0;
  // Before a further background job. It may take a moment, if jobs are piling up that wait.
  virtual void keep_pace(size_t running_jobs, const std::function<char* const*()>& environment) = 0;
  // The text for --plan: the query for these steps, and the reply.
  virtual std::string describe(std::span<const Step> steps) = 0;
  // For completion.
  virtual std::vector<std::string> machine_names() = 0;
  // For `jobs`: where the work of a child of the shell is done, or empty if that is here.
  virtual std::string whereabouts(pid_t child) = 0;
};

}  // namespace lb::shell
