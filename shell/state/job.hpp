#pragma once

#include <sys/types.h>
#include <termios.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lb::shell {

// The processes of one pipeline.
struct Job {
  enum class State { Running, Stopped, Done };
  struct Process {
    pid_t pid;
    State state = State::Running;
    int wait_status = 0;

    // For a stage that needed no process.
    static Process ended_with(int status) { return {0, State::Done, status << 8}; }
    int status() const;
  };

  State state() const;
  // The process whose end or stop speaks for the job.
  const Process& deciding_process() const;
  int status() const { return deciding_process().status(); }
  // "Running", "Done(1)" and so on.
  std::string describe_state() const;

  // False if the process is not one of this job's.
  bool record(pid_t pid, int wait_status);
  bool send(int signal) const;
  void resume();

  std::vector<Process> processes;
  pid_t group = 0;  // 0 without job control
  bool pipefail = false;
  bool is_hidden = false;  // a process substitution: only its process id names it
  bool survives_hangup = false;
  int number = 0;
  std::string text;
  bool changed = false;          // since the user was last told
  uint64_t last_touched = 0;     // decides which job is the current one
  std::optional<termios> modes;  // of the terminal when it stopped
};

}  // namespace lb::shell
