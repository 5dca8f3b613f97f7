#include "remote/keeper/task_process.hpp"

#include <fcntl.h>
#include <sched.h>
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
  TaskProcess::Herald& herald;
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

[[noreturn]] void fail(Start& start) {
  start.error = errno;
  ::_exit(127);
}

[[noreturn]] void become_task(Start& start) {
  ::setpgid(0, start.group);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!write_all(start.herald.socket, start.herald.unsent)) fail(start);
  start.herald.unsent = {};
  if (start.terminal >= 0) ::tcsetpgrp(start.terminal, ::getpgrp());
  for (const Furnishing& furnishing : start.furnishings) {
    for (const int number : furnishing.numbers) ::dup2(furnishing.fd.get(), number);
  }
  assume_process_state(start.state, signal_bit(SIGPIPE));
  ::execve(start.program.c_str(), start.argv.data(), start.environment.data());
  fail(start);
}

[[gnu::noinline]] pid_t spawn(Start& start) {
  start.error = 0;
  const pid_t pid = ::vfork();
  if (pid == 0) become_task(start);
  if (pid < 0) start.error = errno;
  if (pid > 0 && start.error != 0) ::waitpid(pid, nullptr, 0);
  return start.error == 0 ? pid : 0;
}

[[gnu::no_sanitize_address]] int found_group(void* /*unused*/) { return ::setpgid(0, 0); }

// A group that a task can join without leading it. Its founder ends at once, and as a zombie keeps
// it in being for this keeper's later tasks: it sends no SIGCHLD, so an ordinary wait overlooks it.
pid_t spare_group() {
  siginfo_t founder{};
  if (::waitid(P_ALL, 0, &founder, WEXITED | WNOHANG | WNOWAIT | __WCLONE) == 0 &&
      founder.si_pid != 0)
    return founder.si_pid;
  alignas(16) char stack[16384];
  return std::max(
      ::clone(found_group, std::end(stack), CLONE_VM | CLONE_VFORK | CLONE_FILES, nullptr), 0);
}

bool looks_binary(const std::string& path) {
  char start[128];
  const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::string_view text(start, std::max<ssize_t>(::read(file.get(), start, sizeof start), 0));
  return contains(text.substr(0, text.find('\n')), '\0');
}

uint64_t cpu_us(const rusage& used) {
  return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1'000'000 + used.ru_utime.tv_usec +
         used.ru_stime.tv_usec;
}

void add_to(Consumption& total, const rusage& used) {
  total.cpu_us += cpu_us(used);
  total.peak_kb = std::max<uint64_t>(total.peak_kb, used.ru_maxrss);
  total.blocks_read += used.ru_inblock;
  total.blocks_written += used.ru_oublock;
}

}  // namespace

int TaskProcess::start(const wire::TaskRequest& task, const wire::ProcessState& state,
                       std::vector<Furnishing> furnishings, int terminal, Herald& herald) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  began_ = wire::Clock::now();
  if (!lift(furnishings)) return EMFILE;
  Start start{locate(task),
              c_strings(task.argv),
              c_strings(task.environment),
              std::move(furnishings),
              state,
              terminal,
              state.leads_group ? 0 : spare_group(),
              herald};
  pid_ = spawn(start);

  // A script without #! is the shell's to run.
  if (start.error == ENOEXEC && !looks_binary(start.program)) {
    std::vector<std::string> argv = {"lbsh", "--", start.program};
    argv.insert(argv.end(), task.argv.begin() + 1, task.argv.end());
    start.program = sibling_program("lbsh");
    start.argv = c_strings(argv);
    pid_ = spawn(start);
  }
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
    if (!WIFSTOPPED(status)) add_to(consumption_, used);
    if (pid == pid_ && !reaped_) break;
  }
  reaped_ = !WIFSTOPPED(status);
  const auto wall =
      std::chrono::duration_cast<std::chrono::microseconds>(wire::Clock::now() - began_);
  return Event{
      reaped_,
      status,
      {cpu_us(used), static_cast<uint64_t>(wall.count()), static_cast<uint64_t>(used.ru_maxrss)}};
}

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
