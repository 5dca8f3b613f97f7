#pragma once

#include <vector>

#include "remote/client/notice_board.hpp"
#include "remote/client/siblings.hpp"
#include "remote/pool/machine_dir.hpp"
#include "remote/wire/socket.hpp"

namespace lb::remote {

// What a shell knows of the pool without asking a daemon. It is consulted before every external
// command, so it touches the file system only when what it knows has grown old.
class PoolView {
 public:
  // `lb_dir` is the present value of LB_DIR.
  void update(std::string_view lb_dir, bool is_background = false, const Siblings* jobs = nullptr);

  const std::optional<MachineDir>& machine() const { return machine_; }
  // Of those whose load is known. This one does ask the LIM.
  std::vector<std::string> machine_names() const;
  const NoticeBoard& board() const { return board_; }

 private:
  std::optional<std::string> lb_dir_;
  std::string folder_;  // worked out once, so that a relative LB_DIR survives a cd
  wire::Clock::time_point read_at_;
  std::optional<MachineDir> machine_;
  NoticeBoard board_;
};

}  // namespace lb::remote
