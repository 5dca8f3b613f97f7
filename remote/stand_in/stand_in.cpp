#include "remote/stand_in/stand_in.hpp"

#include <sys/wait.h>

#include <cstring>

#include "remote/files/refresh.hpp"
#include "remote/relay/process_state.hpp"
#include "remote/stand_in/origin_ends.hpp"
#include "remote/stand_in/whereabouts.hpp"

namespace lb::remote {
namespace {

constexpr uint64_t kEndingSignals =
    signal_bit(SIGHUP) | signal_bit(SIGINT) | signal_bit(SIGQUIT) | signal_bit(SIGTERM);

constexpr int kKeySignals[] = {SIGINT, SIGQUIT, SIGTSTP};

class StandIn {
 public:
  StandIn(RemoteTask task, wire::Channel channel, StandInSignals& signals)
      : task_(std::move(task)),
        signals_(signals.queue),
        sentinel_(signals.sentinel),
        relay_(std::move(channel), [this](const Frame& frame) { on_frame(frame); }),
        ends_(relay_, task_, signals.queue.fd()) {}

  [[noreturn]] void run() {
    try {
      relay_.deliver_frames();
      while (true) {
        review();
        wait_and_serve();
      }
    } catch (const std::exception& error) {
      fail("lost " + task_.machine + ": " + error.what());
    }
  }

 private:
  void review() {
    if (const auto failure = ends_.take_failure()) {
      failed_ = true;
      on_signals();  // SIGXFSZ, which speaks for itself
      if (!exceeded_file_size_) say(*failure);
    }
    if (relay_.link().closed() && (!status_ || relay_.needs_link())) {
      fail("lost the connection to " + task_.machine);
    }
    if (status_ && relay_.finished()) end();
    if (status_ && !lingering_) {
      // On one machine the signal would have caught the task blocked in writing our backlog.
      if (WIFSIGNALED(*status_) && (forwarded_ & signal_bit(WTERMSIG(*status_))) != 0 &&
          ends_.has_backlog())
        end();
      if (!ends_.has_backlog() ||
          (forwarded_ & kEndingSignals & ~task_.launch.process.ignored_signals) != 0)
        linger();
    }
    ends_.release_messages();
  }

  void wait_and_serve() {
    set_.assign({{signals_.fd(), POLLIN, 0}});
    relay_.prepare(set_);
    ::poll(set_.data(), set_.size(), -1);
    if (set_[0].revents != 0) on_signals();
    relay_.serve(set_);
  }

  void on_frame(const Frame& frame) {
    const int number = static_cast<int>(frame.number);
    if (frame.kind == FrameKind::kSeek) ends_.seek(frame.stream, frame.number);
    if (frame.kind == FrameKind::kLost) fail(printable(frame.payload));
    if (frame.kind == FrameKind::kStopped && frame.stream == continuations_) stop(number);
    if (frame.kind == FrameKind::kBusy && task_.progress) {
      const wire::Line words = wire::prose(frame.payload);
      task_.progress({frame.number != 0, words.number<uint64_t>(0), words.number<uint64_t>(1)});
    }
    if (frame.kind == FrameKind::kNoExec) {
      const bool missing = number == ENOENT || number == ENOTDIR;
      say((missing ? "not found" : std::strerror(number)) + (" on " + task_.machine));
      status_ = W_EXITCODE(missing ? kStatusNotFound : kStatusCannotRun, 0);
      end();
    }
    if (frame.kind == FrameKind::kExit) {
      status_ = number;
      if (ends_.terminal() != nullptr) ends_.terminal()->task_ended();
      if (task_.report) task_.report(wire::read_usage(wire::prose(frame.payload)), number != 0);
    }
  }

  void on_signals() {
    while (const auto info = signals_.next()) {
      const int signal = static_cast<int>(info->ssi_signo);
      const bool own = info->ssi_pid == static_cast<uint32_t>(::getpid());
      if (signal == SIGCHLD || (signal == SIGPIPE && own)) continue;
      if (signal == SIGXFSZ && own) {
        exceeded_file_size_ = !ignored(SIGXFSZ);
      } else if (status_ && !lingering_) {
        // On one machine the task would still be here, writing what is now our backlog.
        if (!ignored(signal)) take(signal);
      } else {
        forward(signal, info->ssi_code == SI_KERNEL);
      }
    }
  }

  void forward(int signal, bool from_kernel) {
    NearTerminal* terminal = ends_.terminal();
    if (signal == SIGWINCH && from_kernel && terminal != nullptr) return terminal->send_size();
    if (signal == SIGCONT) {
      ++continuations_;
      if (terminal != nullptr) terminal->continued();
    }
    const bool to_group = sentinel_.was_sent_to_group(signal) || signal == SIGCONT;
    const bool from_key = from_kernel && terminal != nullptr && contains(kKeySignals, signal);
    const int target = from_key ? wire::kToForeground : to_group ? wire::kToGroup : wire::kToTask;
    relay_.link().send({FrameKind::kSignal, target, signal});
    forwarded_ |= signal_bit(signal);
  }

  void stop(int signal) {
    if (ends_.terminal() != nullptr) ends_.terminal()->task_stopped();
    sigset_t pending;
    ::sigpending(&pending);
    if (::sigismember(&pending, SIGCONT) == 1) return;
    relay_.link().flush();
    suffer(signal);
    // The kernel does not stop a process that no shell could continue; then neither may the task.
    ::sigpending(&pending);
    if (::sigismember(&pending, SIGCONT) != 1) forward(SIGCONT, false);
  }

  // The task's children still hold its descriptors. A copy of this process serves them, or
  // this one while no copy can be had.
  void linger() {
    sentinel_.dismiss();
    const pid_t copy = ::fork();
    if (copy > 0) end();
    lingering_ = copy == 0;
  }

  [[noreturn]] void end() {
    relay_.link().flush();
    sentinel_.dismiss();
    if (lingering_) ::_exit(0);
    if (!task_.started.same_kernel) refresh_files();
    const int status = status_.value_or(0);
    const bool has_saved = !task_.plumbing.state.empty() && status == W_EXITCODE(kStatusSaved, 0);
    const bool unaware =
        status == 0 || has_saved || (WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE);
    if (unaware && exceeded_file_size_) die_of(SIGXFSZ);
    if (unaware && failed_) ::_exit(1);
    if (status == 0 && ends_.overran() && !ignored(SIGPIPE)) die_of(SIGPIPE);
    if (WIFSIGNALED(status)) die_of(WTERMSIG(status));
    ::_exit(WEXITSTATUS(status));
  }

  void refresh_files() const {
    refresh_command(task_.argv);
    refresh_claimed(task_.claims);
    for (const wire::Description& description : task_.launch.descriptions) {
      if (description.kind == wire::Description::Kind::kFile) refresh_path(description.path);
    }
  }

  [[noreturn]] void fail(const std::string& reason) {
    if (ends_.terminal() != nullptr) ends_.terminal()->restore_modes();
    sentinel_.dismiss();
    fail_pipeline(task_.caller, task_.launch.descriptions, ends_.messages(), task_.argv[0], reason);
    ::_exit(kStatusLost);
  }

  void take(int signal) {
    sentinel_.dismiss();
    suffer(signal);
  }

  [[noreturn]] void die_of(int signal) {
    take(signal);
    ::_exit(128 + signal);
  }

  bool ignored(int signal) const {
    return (task_.launch.process.ignored_signals & signal_bit(signal)) != 0;
  }
  void say(std::string_view text) const {
    complain(ends_.messages(), task_.caller, task_.argv[0], text);
  }

  RemoteTask task_;
  SignalQueue& signals_;
  GroupSentinel& sentinel_;
  Relay relay_;
  OriginEnds ends_;
  std::vector<pollfd> set_;
  std::optional<int> status_;
  int continuations_ = 0;  // a report of a stop is stale if the keeper has seen fewer
  uint64_t forwarded_ = 0;
  bool lingering_ = false;
  bool failed_ = false;
  bool exceeded_file_size_ = false;
};

}  // namespace

void stand_in_for(RemoteTask task, wire::Channel channel, StandInSignals& signals) {
  const WhereaboutsMark mark("on " + task.machine);
  StandIn(std::move(task), std::move(channel), signals).run();
}

}  // namespace lb::remote
