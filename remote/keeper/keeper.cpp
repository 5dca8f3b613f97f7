#include "remote/keeper/keeper.hpp"

#include <sys/wait.h>

#include <list>
#include <system_error>

#include "base/activity.hpp"
#include "remote/keeper/lifeline.hpp"
#include "remote/relay/process_state.hpp"
#include "remote/relay/statuses.hpp"

namespace lb::remote {
namespace {

class Keeper {
 public:
  Keeper(Charge charge, wire::Channel channel, SignalQueue& signals, LastTask& last)
      : charge_(std::move(charge)),
        signals_(signals),
        last_(last),
        relay_(relays_.emplace_back(std::move(channel),
                                    [this](const Frame& frame) { on_frame(frame); })),
        herald_{relay_.link().fd(), charge_.acceptance} {}

  bool run() {
    note_start(charge_.token.get(), start_time_);
    try {
      if (start()) {
        for (Relay& relay : relays_) relay.deliver_frames();
        while (review()) wait_and_serve();
      }
    } catch (const std::exception& error) {
      if (!herald_.unsent.empty()) return refuse(error.what());
      give_up(error.what());
    }
    account_for_traffic();
    flush_links();
    return is_as_new();
  }

 private:
  // A task's peak memory includes this process's own, which large buffers would have raised.
  bool is_as_new() {
    const Traffic total = traffic();
    return !dismissed_ && total.in + total.out < kBulkPiece && process_.reap_all();
  }

  bool start() {
    DirectEnds direct{connect_input(), connect_output()};
    ends_.emplace(relay_, charge_.launch, std::move(charge_.files), std::move(direct));
    FarTerminal* terminal = ends_->terminal();
    const int error =
        process_.start(charge_.task, charge_.launch.process, ends_->take_furnishings(),
                       terminal != nullptr ? terminal->fd() : -1, herald_);
    if (!herald_.unsent.empty())
      throw std::system_error(error, std::generic_category(), "it cannot start a process");
    if (error == 0) {
      probe_.emplace(process_.pid(),
                     last_.worked_for * (last_.program == charge_.task.program ? 2 : 0));
      if (terminal != nullptr) terminal->task_started(process_.pid());
      return true;
    }
    account_for_end("noexec", error == ENOENT ? kStatusNotFound : kStatusCannotRun);
    for (Relay& relay : relays_) {
      if (&relay != &relay_) relay.task_ended();
    }
    relay_.link().send({FrameKind::kNoExec, 0, error});
    return false;
  }

  bool refuse(const std::string& reason) {
    note_no_start(charge_.token.get());
    charge_.token.reset();
    write_all(herald_.socket, charge_.refusal(reason));
    return false;
  }

  Fd connect_input() {
    if (!charge_.in.far.is_open()) return {};
    from_writer_ = &relays_.emplace_back(std::move(charge_.in.far), nullptr);
    if (charge_.in.local) {
      from_writer_->add<Lifeline>(0);
      return std::move(charge_.in.local);
    }
    Pipe pipe = new_pipe();
    from_writer_->add<Sink>(0, std::move(pipe.write), Sharing::kOwn).promise_receipt();
    return std::move(pipe.read);
  }

  Fd connect_output() {
    if (!charge_.out.far.is_open()) return {};
    to_reader_ = &relays_.emplace_back(std::move(charge_.out.far), nullptr);
    if (charge_.out.local) {
      to_reader_->add<Lifeline>(0);
      return std::move(charge_.out.local);
    }
    Pipe pipe = new_pipe();
    piped_output_ = &to_reader_->add<Source>(0, std::move(pipe.read));
    return std::move(pipe.write);
  }

  // False when the keeper's work is over.
  bool review() {
    if (dismissed_) return give_up("its keeper on the receiver was told to end");
    if (relay_.link().closed() && (!reported_ || relay_.needs_link())) return give_up("");
    if (from_writer_ != nullptr && from_writer_->link().closed() && from_writer_->needs_link()) {
      return give_up("lost its input from " + charge_.in.machine);
    }
    if (piped_output_ != nullptr && to_reader_->link().closed() &&
        (!piped_output_->finished() || piped_output_->awaits_receipt())) {
      piped_output_->receive({FrameKind::kShut});
    }
    if (ending_ && !reported_ && !is_still_writing()) report_end();
    return !reported_ || !std::ranges::all_of(relays_, &Relay::finished);
  }

  // A writer has succeeded only when its bytes are in the pipe, which is on the reader's machine.
  bool is_still_writing() const {
    return ending_->status == 0 && !signalled_ && piped_output_ != nullptr &&
           piped_output_->awaits_receipt();
  }

  void wait_and_serve() {
    wire::Milliseconds pause = ends_->look();
    if (!ending_) {
      const wire::Milliseconds next_report = report_activity();
      pause = pause.count() < 0 ? next_report : std::min(pause, next_report);
    }
    set_.assign({{signals_.fd(), POLLIN, 0}});
    for (Relay& relay : relays_) relay.prepare(set_);
    ::poll(set_.data(), set_.size(), static_cast<int>(pause.count()));
    // What the task has read must reach the origin before any output that shows it.
    ends_->look();
    for (Relay& relay : relays_) relay.serve(set_);
    if (set_[0].revents != 0) on_signals();
    if (!ending_ && !expected_end_ && relay_.finished()) expect_end();
  }

  // Returns when to look again.
  wire::Milliseconds report_activity() {
    if (const auto activity = probe_->look()) {
      relay_.link().send(
          {FrameKind::kBusy, 0, activity->awake ? 1 : 0,
           std::to_string(activity->cpu_us) + ' ' + std::to_string(activity->memory_kb)});
    }
    return std::max(std::chrono::ceil<wire::Milliseconds>(probe_->due() - wire::Clock::now()),
                    wire::Milliseconds(0));
  }

  // A task that has closed its streams is most likely ending, and one packet can then say both.
  void expect_end() {
    expected_end_ = true;
    if (!relay_.link().flushed() && wire::wait_for(signals_.fd(), POLLIN, wire::Milliseconds(1)))
      on_signals();
  }

  void on_frame(const Frame& frame) {
    if (frame.kind != FrameKind::kSignal) return;
    const int signal = static_cast<int>(frame.number);
    if (signal == SIGCONT) ++continuations_;
    if (frame.stream == wire::kToForeground && ends_->terminal() != nullptr) {
      ends_->terminal()->signal_foreground(signal);
    } else {
      process_.signal(signal, frame.stream != wire::kToTask);
    }
    if (!is_fatal(signal)) return;
    if (ending_ && !reported_ && is_still_writing()) ending_->status = signal;
    signalled_ = true;
  }

  bool is_fatal(int signal) const {
    constexpr int kHarmless[] = {SIGCONT, SIGWINCH, SIGURG, SIGTSTP, SIGTTIN, SIGTTOU};
    return signal > 0 && signal <= SIGRTMAX && !contains(kHarmless, signal) && !ignored(signal);
  }

  bool ignored(int signal) const {
    return (charge_.launch.process.ignored_signals & signal_bit(signal)) != 0;
  }

  void on_signals() {
    while (const auto info = signals_.next()) {
      // A task's `kill $PPID` is meant for the shell, which is out of its reach.
      if (info->ssi_signo == SIGTERM && info->ssi_pid != static_cast<uint32_t>(process_.pid()))
        dismissed_ = true;
    }
    while (const auto event = process_.next_event()) {
      if (event->ended) {
        ending_ = event;
        for (Relay& relay : relays_) relay.task_ended();
      } else {
        if (ends_->terminal() != nullptr) ends_->terminal()->task_stopped();
        relay_.link().send({FrameKind::kStopped, continuations_, WSTOPSIG(event->status)});
      }
    }
  }

  void report_end() {
    const bool overran = piped_output_ != nullptr && piped_output_->overran();
    const int status =
        ending_->status == 0 && overran && !ignored(SIGPIPE) ? SIGPIPE : ending_->status;
    ends_->hand_back_files();
    account_for_traffic();
    account_for_end(WIFSIGNALED(status) ? "signal" : "exit",
                    WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
    relay_.link().send(
        {FrameKind::kExit, 0, status, join_words(wire::usage_line(ending_->usage).words_from(0))});
    reported_ = true;
    remember_task();
  }

  void remember_task() {
    constexpr uint64_t kStartingUs = 5000;
    const bool has_worked = !probe_->has_slept() && ending_->usage.cpu_us > kStartingUs;
    last_ = {charge_.task.program,
             std::chrono::microseconds(has_worked ? ending_->usage.wall_us : 0)};
  }

  // Neither this task nor its reader may take the loss for the end of its input. So the reader is
  // told first, and the task dies while its pipes are still open.
  bool give_up(const std::string& reason) {
    if (to_reader_ != nullptr) ::shutdown(to_reader_->link().fd(), SHUT_WR);
    process_.kill_family();
    if (!reported_) account_for_end("lost", kStatusLost);
    relay_.link().send({FrameKind::kLost, 0, 0, reason});
    return false;
  }

  void account_for_end(std::string_view outcome, int status) const {
    note_end(charge_.token.get(), start_time_, outcome, status, process_.consumption());
  }

  void account_for_traffic() { note_traffic(charge_.token.get(), traffic()); }

  Traffic traffic() {
    Traffic total;
    for (Relay& relay : relays_) {
      total.in += relay.link().traffic().in;
      total.out += relay.link().traffic().out;
    }
    return total;
  }

  void flush_links() {
    for (Relay& relay : relays_) {
      Link& link = relay.link();
      for (link.flush(); !link.flushed(); link.flush()) {
        pollfd wanted = link.interest();
        if (link.closed() || ::poll(&wanted, 1, -1) < 0) break;
        if ((wanted.revents & POLLIN) != 0) link.receive();
        while (link.next()) continue;
      }
    }
  }

  Charge charge_;
  SignalQueue& signals_;
  LastTask& last_;
  std::list<Relay> relays_;
  Relay& relay_;
  TaskProcess::Herald herald_;
  StartTime start_time_;
  Relay* from_writer_ = nullptr;
  Relay* to_reader_ = nullptr;
  Source* piped_output_ = nullptr;
  std::optional<TaskEnds> ends_;
  TaskProcess process_;
  std::vector<pollfd> set_;
  std::optional<TaskProcess::Event> ending_;
  std::optional<ActivityProbe> probe_;
  int continuations_ = 0;
  bool expected_end_ = false;
  bool reported_ = false;
  bool signalled_ = false;
  bool dismissed_ = false;
};

}  // namespace

bool keep(Charge charge, wire::Channel channel, SignalQueue& signals, LastTask& last) {
  return Keeper(std::move(charge), std::move(channel), signals, last).run();
}

}  // namespace lb::remote
