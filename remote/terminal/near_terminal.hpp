#pragma once

#include "remote/relay/stream.hpp"

namespace lb::remote {

// The user's terminal, as the stand-in sees it. It echoes and edits input as ever, in the modes
// that the task sets. It is read only while the task waits for input, so that what is typed ahead
// stays for the next command.
class NearTerminal : public Stream {
 public:
  NearTerminal(Link& link, int id, Fd fd, std::string modes);

  std::optional<short> interest() const override;
  void ready(short events) override;
  void receive(const Frame& frame) override;
  void task_ended() override { finish(); }
  bool needs_link() const override { return false; }

  void send_size();
  void task_stopped() { wanted_ = 0; }
  void continued();
  // For a task that was lost before it could tidy up.
  void restore_modes();

 private:
  bool in_foreground() const;
  void apply_modes();
  std::string read_keys();

  std::string first_modes_;
  std::string pending_modes_;
  bool changed_ = false;
  size_t wanted_ = 0;
};

}  // namespace lb::remote
