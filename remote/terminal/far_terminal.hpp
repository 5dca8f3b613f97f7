#pragma once

#include "remote/relay/relay.hpp"
#include "remote/relay/source.hpp"
#include "remote/wire/launch.hpp"

namespace lb::remote {

// The pty that stands for the user's terminal on the receiver. The stream's own descriptor is the
// slave, through which the keeper watches the task.
class FarTerminal : public Stream {
 public:
  // Makes the pty the controlling terminal of the caller's session, until the relay is destroyed.
  // The caller leads that session and has blocked all signals. Throws std::system_error.
  static FarTerminal& attach(Relay& relay, const wire::TerminalState& state);

  FarTerminal(Link& link, int id, Fd slave, Fd master);
  ~FarTerminal() override;

  std::optional<short> interest() const override { return std::nullopt; }
  void ready(short /*events*/) override {}
  void receive(const Frame& frame) override;
  void task_ended() override;
  bool needs_link() const override { return false; }

  // A new description of the slave.
  Fd open_for_task(int flags) const;
  void task_started(pid_t task);
  void task_stopped();
  // As a key does. The task may have given the terminal to a job of its own.
  void signal_foreground(int signal) const;
  // Nothing announces a change of modes or a wish for input. Returns when to look again.
  wire::Milliseconds look();
  void look_soon();
  void report_modes();

 private:
  struct Wish {
    int64_t bytes = 0;
    bool reading = false;  // as opposed to polling
    bool operator==(const Wish&) const = default;
  };

  void adopt_modes(std::string_view text);
  Wish current_wish();
  size_t size_of_blocked_read();
  void type(std::string_view keys);

  Fd master_;
  Source* output_ = nullptr;
  dev_t device_ = 0;
  pid_t task_ = 0;
  pid_t last_reader_ = 0;
  std::string modes_;
  bool began_canonical_ = false;
  Wish seen_;
  Wish told_;
  wire::Milliseconds pause_{1};
  wire::Clock::time_point next_look_;
  wire::Clock::time_point probed_at_;
};

}  // namespace lb::remote
