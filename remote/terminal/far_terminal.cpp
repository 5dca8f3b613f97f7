#include "remote/terminal/far_terminal.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <system_error>

#include "base/processes.hpp"
#include "remote/terminal/terminal_demand.hpp"
#include "remote/terminal/terminal_modes.hpp"

namespace lb::remote {
namespace {

constexpr wire::Milliseconds kFirstPause{2};
// While the task's own process runs, a reader is unlikely, and not worth a process at every look.
constexpr wire::Milliseconds kBetweenProbesWhileRunning{48};
constexpr wire::Milliseconds kLongestPause{256};
constexpr int64_t kAnyAmount = 4096;

// The user's terminal will turn each newline into CR LF, so the pty's doing the same is undone.
class TerminalOutput : public Source {
 public:
  TerminalOutput(Link& link, int id, Fd master, FarTerminal& terminal)
      : Source(link, id, std::move(master)), terminal_(terminal) {}

  // After a hang-up the output is read and dropped, or a task that lives on would block.
  void receive(const Frame& frame) override {
    if (frame.kind != FrameKind::kShut) return Source::receive(frame);
    hung_up_ = true;
    Source::receive({FrameKind::kTook, id(), 2 * kWidestWindow});
  }
  bool needs_link() const override { return !hung_up_ && !finished(); }

 private:
  ssize_t carry() override {
    char block[kPipeCapacity];
    const ssize_t got = ::read(fd(), block, sizeof block);
    if (got > 0 && !hung_up_) show({block, static_cast<size_t>(got)});
    return got;
  }

  void show(std::string_view bytes) {
    terminal_.report_modes();
    terminal_.look_soon();  // it may be a prompt
    const tcflag_t flags = modes_of(fd()).c_oflag;
    if ((flags & OPOST) == 0 || (flags & ONLCR) == 0) return forward(bytes);
    std::string text(bytes);
    for (char next = 0;
         text.back() == '\r' && text.size() < kPipeCapacity && ::read(fd(), &next, 1) == 1;) {
      text += next;
    }
    size_t kept = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i];
    }
    forward({text.data(), kept});
  }

  FarTerminal& terminal_;
  bool hung_up_ = false;
};

Fd open_slave(int master, int flags) {
  return Fd(::ioctl(master, TIOCGPTPEER, flags | O_NOCTTY | O_CLOEXEC));
}

// A read of no bytes fails with EAGAIN exactly while another process is blocked reading. The keeper
// is in the background of this terminal and may not read it, so a child gives the terminal up and
// tries. No value if no child can be had.
[[gnu::noinline]] std::optional<bool> is_being_read(int slave) {
  const pid_t child = ::vfork();
  if (child == 0) {
    char nothing = 0;
    ::ioctl(slave, TIOCNOTTY);
    ::_exit(::read(slave, &nothing, 0) < 0 && errno == EAGAIN ? 0 : 1);
  }
  int status = 0;
  if (child < 0 || ::waitpid(child, &status, 0) != child) return std::nullopt;
  return status == 0;
}

}  // namespace

FarTerminal& FarTerminal::attach(Relay& relay, const wire::TerminalState& state) {
  Fd master(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
  Fd slave = master && ::unlockpt(master.get()) == 0 ? open_slave(master.get(), O_RDWR | O_NONBLOCK)
                                                     : Fd();
  if (!slave || ::ioctl(slave.get(), TIOCSCTTY, 0) != 0)
    throw std::system_error(errno, std::generic_category(), "no terminal can be had");

  set_size(slave.get(), state.size);
  Fd output = duplicate(master.get());
  auto& terminal =
      relay.add<FarTerminal>(wire::kTerminalInput, std::move(slave), std::move(master));
  terminal.adopt_modes(state.modes);
  terminal.output_ = &relay.add<TerminalOutput>(wire::kTerminalOutput, std::move(output), terminal);
  return terminal;
}

FarTerminal::FarTerminal(Link& link, int id, Fd slave, Fd master)
    : Stream(link, id, std::move(slave)), master_(std::move(master)) {
  struct stat status {};
  ::fstat(fd(), &status);
  device_ = status.st_rdev;
}

// Or else the task's remaining children would get a hang-up when the keeper ends.
FarTerminal::~FarTerminal() { ::tcsetpgrp(master_.get(), ::getpgrp()); }

Fd FarTerminal::open_for_task(int flags) const {
  return open_slave(master_.get(), flags & O_ACCMODE);
}

void FarTerminal::task_started(pid_t task) {
  task_ = last_reader_ = task;
  probed_at_ = wire::Clock::now();
  next_look_ = probed_at_ + kFirstPause;
}

void FarTerminal::task_stopped() {
  if (!output_->finished()) output_->task_ended();
  report_modes();
  seen_ = told_ = {};
}

void FarTerminal::task_ended() {
  report_modes();
  finish();
}

void FarTerminal::signal_foreground(int signal) const { ::ioctl(master_.get(), TIOCSIG, signal); }

void FarTerminal::receive(const Frame& frame) {
  if (finished()) return;
  // Modes that the task has set meanwhile are newer.
  if (frame.kind == FrameKind::kModes && modes_text(modes_of(fd())) == modes_)
    adopt_modes(frame.payload);
  if (frame.kind == FrameKind::kSize) set_size(fd(), frame.payload);
  if (frame.kind == FrameKind::kData) type(frame.payload);
  if (frame.kind == FrameKind::kEnd)
    type(std::string(1, static_cast<char>(modes_of(fd()).c_cc[VEOF])));
}

void FarTerminal::adopt_modes(std::string_view text) {
  set_modes(fd(), text);
  const termios modes = modes_of(fd());
  modes_ = modes_text(modes);
  began_canonical_ = (modes.c_lflag & ICANON) != 0;
}

// With EXTPROC the pty neither echoes nor edits, both of which the user's terminal has done.
void FarTerminal::type(std::string_view keys) {
  termios modes = modes_of(fd());
  if ((modes.c_lflag & EXTPROC) == 0) {
    modes.c_lflag |= EXTPROC;
    ::tcsetattr(fd(), TCSANOW, &modes);
  }
  write_all(master_.get(), keys);
  seen_ = told_ = {};
  look_soon();
}

void FarTerminal::look_soon() {
  pause_ = wire::Milliseconds(1);
  next_look_ = std::min(next_look_, wire::Clock::now() + pause_);
}

void FarTerminal::report_modes() {
  if (finished()) return;
  std::string modes = modes_text(modes_of(fd()));
  if (modes == modes_) return;
  modes_ = std::move(modes);
  send(FrameKind::kModes, 0, modes_);
  look_soon();
}

wire::Milliseconds FarTerminal::look() {
  if (wire::Clock::now() >= next_look_) {
    pause_ = std::min(2 * pause_, kLongestPause);
    next_look_ = wire::Clock::now() + pause_;
    report_modes();
    // A wish counts when it is seen twice: a reader that has just been served still looks blocked.
    const Wish wish = current_wish();
    if (wish != told_ && (wish == seen_ || wish.bytes == 0)) {
      told_ = wish;
      send(FrameKind::kWant, wish.bytes, wish.reading ? "read" : "");
    } else if (wish != told_) {
      look_soon();
    }
    seen_ = wish;
  }
  return std::chrono::ceil<wire::Milliseconds>(next_look_ - wire::Clock::now());
}

FarTerminal::Wish FarTerminal::current_wish() {
  if ((events_now(fd(), POLLIN) & POLLIN) != 0) return {};
  const Demand demand = demand_of(task_, device_);
  const auto now = wire::Clock::now();
  if (!demand.running || seen_.reading || now - probed_at_ >= kBetweenProbesWhileRunning) {
    probed_at_ = now;
    if (const size_t size = size_of_blocked_read())
      return {static_cast<int64_t>(std::min<size_t>(size, kAnyAmount)), true};
  }
  const bool left_canonical = began_canonical_ && (modes_of(fd()).c_lflag & ICANON) == 0;
  return {left_canonical || demand.polling ? kAnyAmount : 0, false};
}

size_t FarTerminal::size_of_blocked_read() {
  const std::optional<bool> is_read = is_being_read(fd());
  if (is_read == false) return 0;
  if (is_read == true && told_.reading) return told_.bytes;
  if (const size_t size = demand_of(last_reader_, device_).reading) return size;
  for (const pid_t process : descendants_of(::getpid())) {
    if (const size_t size = demand_of(process, device_).reading) {
      last_reader_ = process;
      return size;
    }
  }
  return is_read == true ? kAnyAmount : 0;
}

}  // namespace lb::remote
