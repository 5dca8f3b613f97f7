#pragma once

#include "remote/keeper/receipt.hpp"
#include "remote/keeper/task_ends.hpp"

namespace lb::remote {

// The task, in a process group of its own, and everything that it starts. The calling process
// adopts the orphans among them, so that none can slip away.
class TaskProcess {
 public:
  struct Event {
    bool ended = false;  // or else it has stopped
    int status = 0;      // as from wait
    wire::Usage usage;
  };

  // What the new process sends just before it becomes the task.
  struct Herald {
    int socket = -1;
    std::string_view unsent;
  };

  // Returns 0, or the errno that kept the program from starting. All signals must be blocked.
  int start(const wire::TaskRequest& task, const wire::ProcessState& state,
            std::vector<Furnishing> furnishings, int terminal, Herald& herald);

  pid_t pid() const { return pid_; }
  void signal(int number, bool whole_group) const;
  // Reaps whatever has ended, and tells what became of the task itself.
  std::optional<Event> next_event();
  void kill_family();
  // True once no child is left.
  bool reap_all();
  const Consumption& consumption() const { return consumption_; }

 private:
  Consumption consumption_;
  pid_t pid_ = 0;
  pid_t group_ = 0;
  bool reaped_ = false;
  wire::Clock::time_point began_;
};

}  // namespace lb::remote
