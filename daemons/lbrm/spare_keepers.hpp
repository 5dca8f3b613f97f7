#pragma once

#include "daemons/common/event_loop.hpp"
#include "remote/keeper/reception.hpp"

namespace lb::daemons {

// The lines to young keepers, which may take further tasks of the same user and account. To fork
// and end a keeper costs more than a short task does. A keeper ends when it is free and its line
// is closed, which is soon, so that it never carries an account's old groups for long.
class SpareKeepers {
 public:
  explicit SpareKeepers(EventLoop& loop) : timer_(loop) {}

  // False if no free keeper has taken it.
  bool hand_over(const remote::Admission& admission);
  // For the keeper that is about to be forked for this request; closed if it is to have none.
  Fd new_line(const remote::Admission& admission);
  void dismiss_all() { lines_.clear(); }

 private:
  struct Line {
    Fd socket;
    std::string user;
    std::string account;
    Clock::time_point opened = Clock::now();
    Clock::time_point used = opened;
  };

  void close_old_lines();

  std::vector<Line> lines_;
  Timer timer_;
};

}  // namespace lb::daemons
