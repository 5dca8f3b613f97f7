#include "remote/relay/task_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>

#include "base/paths.hpp"
#include "base/processes.hpp"
#include "remote/relay/process_state.hpp"

namespace lb::remote {
namespace {

// Everything that the child needs, made beforehand: after vfork it may not allocate.
struct Start {
  std::string program;
  std::vector<char*> argv;
  std::vector<char*> environment;
  std::vector<Furnishing> furnishings;
  const wire::ProcessState& state;
  int terminal;
  pid_t group;  // 0 for a new one
  int error = 0;
};

// The origin's PATH led to a file that this machine may keep elsewhere, or the origin lacks it.
std::string locate(const wire::TaskRequest& task) {
  const bool searched = task.pinned && !contains(task.argv[0], '/');
  if (!searched || (contains(task.program, '/') && status_of(task.program))) return task.program;
  const auto search_path =
      find_variable(task.environment, "PATH").value_or("/usr/local/bin:/usr/bin:/bin");
  return find_program(base_name(task.program), search_path).value_or("");
}

// Above every number that the task will use, so that placing one cannot overwrite another.
bool lift(std::vector<Furnishing>& furnishings) {
  int highest = STDERR_FILENO;
  for (const Furnishing& furnishing : furnishings) {
    for (const int number : furnishing.numbers) highest = std::max(highest, number);
  }
  return std::ranges::all_of(furnishings, [&](Furnishing& furnishing) {
    if (furnishing.fd.get() <= highest)
      furnishing.fd.reset(::fcntl(furnishing.fd.get(), F_DUPFD_CLOEXEC, highest + 1));
    return static_cast<bool>(furnishing.fd);
  });
}

[[noreturn]] void become_task(Start& start) {
  ::setpgid(0, start.group);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (start.terminal >= 0) ::tcsetpgrp(start.terminal, ::getpgrp());
  for (const Furnishing& furnishing : start.furnishings) {
    for (const int number : furnishing.numbers) ::dup2(furnishing.fd.get(), number);
  }
  assume_process_state(start.state);
  ::execve(start.program.c_str(), start.argv.data(), start.environment.data());
  start.error = errno;
  ::_exit(127);
}

[[gnu::noinline]] pid_t spawn(Start& start) {
  start.error = 0;
  const pid_t pid = ::vfork();
  if (pid == 0) become_task(start);
  if (pid < 0) start.error = errno;
  if (pid > 0 && start.error != 0) ::waitpid(pid, nullptr, 0);
  return start.error == 0 ? pid : 0;
}

// A group that the task can join without leading it. Its founder ends at once, and keeps it in
// being until it is reaped.
[[gnu::noinline]] pid_t found_group() {
  const pid_t founder = ::vfork();
  if (founder == 0) ::_exit(::setpgid(0, 0));
  return std::max(founder, 0);
}

bool looks_binary(const std::string& path) {
  char start[128];
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::string_view text(start, std::max<ssize_t>(::read(file.get(), start, sizeof start), 0));
  return contains(text.substr(0, text.find('\n')), '\0');
}

uint64_t microseconds(const timeval& time) { return time.tv_sec * 1'000'000 + time.tv_usec; }

}  // namespace

int TaskProcess::start(const wire::TaskRequest& task, const wire::ProcessState& state,
                       std::vector<Furnishing> furnishings, int terminal) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  began_ = wire::Clock::now();
  if (!lift(furnishings)) return EMFILE;
  Start start{locate(task),
              c_strings(task.argv),
              c_strings(task.environment),
              std::move(furnishings),
              state,
              terminal,
              state.leads_group ? 0 : found_group()};
  pid_ = spawn(start);

  // A script without #! is the shell's to run.
  if (start.error == ENOEXEC && !looks_binary(start.program)) {
    std::vector<std::string> argv = {"lbsh", "--", start.program};
    argv.insert(argv.end(), task.argv.begin() + 1, task.argv.end());
    start.program = sibling_program("lbsh");
    start.argv = c_strings(argv);
    pid_ = spawn(start);
  }
  if (start.group != 0) ::waitpid(start.group, nullptr, 0);
  group_ = start.group != 0 ? start.group : pid_;
  return start.error;
}

void TaskProcess::signal(int number, bool whole_group) const {
  if (pid_ == 0) return;
  if (whole_group) ::kill(-group_, number);
  if (!reaped_ && (!whole_group || ::getpgid(pid_) != group_)) ::kill(pid_, number);
}

std::optional<TaskProcess::Event> TaskProcess::next_event() {
  int status = 0;
  rusage used{};
  while (true) {
    const pid_t pid = ::wait4(-1, &status, WNOHANG | WUNTRACED, &used);
    if (pid <= 0) return std::nullopt;
    if (pid == pid_ && !reaped_) break;
  }
  reaped_ = !WIFSTOPPED(status);
  const auto wall =
      std::chrono::duration_cast<std::chrono::microseconds>(wire::Clock::now() - began_);
  return Event{reaped_,
               status,
               {microseconds(used.ru_utime) + microseconds(used.ru_stime),
                static_cast<uint64_t>(wall.count()), static_cast<uint64_t>(used.ru_maxrss)}};
}

// True once no child is left.
bool TaskProcess::reap_all() {
  while (next_event()) continue;
  return ::waitpid(-1, nullptr, WNOHANG) < 0;
}

void TaskProcess::kill_family() {
  constexpr int kPauseMs = 5;
  constexpr int kRoundsPerSearch = 10;
  constexpr int kMostRounds = 2000;  // a set-user-id child cannot be killed
  signal(SIGKILL, true);
  for (int round = 1; round < kMostRounds && !reap_all(); ++round) {
    // Searching /proc is slow, and needed only for those that have left the group.
    if (round % kRoundsPerSearch == 0) {
      for (const pid_t process : descendants_of(::getpid())) ::kill(process, SIGKILL);
    }
    ::poll(nullptr, 0, kPauseMs);
  }
}

}  // namespace lb::remote
