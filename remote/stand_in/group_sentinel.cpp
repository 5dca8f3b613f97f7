#include "remote/stand_in/group_sentinel.hpp"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "base/io.hpp"
#include "base/processes.hpp"
#include "remote/relay/process_state.hpp"

namespace lb::remote {
namespace {

uint64_t pending_signals(pid_t process) {
  constexpr std::string_view kLabel = "ShdPnd:\t";
  const std::string status = read_file(proc_path(process, "status")).value_or("");
  const size_t at = status.find(kLabel);
  uint64_t pending = ~uint64_t{0};
  if (at != std::string::npos) {
    std::from_chars(status.data() + at + kLabel.size(), status.data() + status.size(), pending, 16);
  }
  return pending;
}

[[gnu::no_sanitize_address]] int keep_watch(void* parent) {
  ::syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  while (::getppid() == *static_cast<pid_t*>(parent))
    ::syscall(SYS_ppoll, nullptr, 0, nullptr, nullptr, 0);
  return 0;
}

}  // namespace

// Sharing memory makes it as cheap as a thread, and sharing descriptors means that it holds none.
void GroupSentinel::post() {
  pid_ = ::clone(keep_watch, std::end(stack_), CLONE_VM | CLONE_FILES | SIGCHLD, &parent_);
}

void GroupSentinel::dismiss() {
  if (pid_ > 0 && ::kill(pid_, SIGKILL) == 0) ::waitpid(pid_, nullptr, 0);
  pid_ = 0;
}

bool GroupSentinel::was_sent_to_group(int signal) {
  if (pid_ <= 0) return true;
  // Pending signals cannot be cleared from outside, so a sentinel that has any is replaced.
  if (const uint64_t pending = pending_signals(pid_)) {
    seen_ |= pending;
    dismiss();
    post();
  }
  const bool seen = (seen_ & signal_bit(signal)) != 0;
  seen_ &= ~signal_bit(signal);
  return seen;
}

}  // namespace lb::remote
