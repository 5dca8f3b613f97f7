#include "remote/relay/group_sentinel.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "base/descriptors.hpp"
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

}  // namespace

void GroupSentinel::post() {
  const pid_t stand_in = ::getpid();
  pid_ = ::fork();
  if (pid_ != 0) return;
  close_all_but({});
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (::getppid() == stand_in) ::pause();
  ::_exit(0);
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
