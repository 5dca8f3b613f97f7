// What lets a command be run again as if for the first time: it gets the same input, and only the
// last run's output is seen. All of these throw std::system_error.
#pragma once

#include <poll.h>

#include <string>

#include "base/io.hpp"

namespace lb::remote {

// Standard input. Of a pipe or socket, only what a run has read is consumed and kept.
class RepeatedInput {
 public:
  RepeatedInput();

  void rewind();
  // In the run's own process.
  void divert();
  // What to wait for. SIGIO tells that the run has read something.
  pollfd interest() const;
  void feed();
  // After each run.
  void settle();

 private:
  std::string peek();
  void keep(size_t count);

  mode_t type_ = 0;
  off_t start_ = 0;  // of a file
  Fd kept_;
  off_t kept_size_ = 0;
  off_t taken_ = 0;     // by this run
  size_t offered_ = 0;  // in the run's pipe
  bool widened_ = false;
  Pipe pipe_;
  Pipe copy_;
};

// Standard output, and standard error if it goes to the same place. A terminal is not held back.
class HeldOutput {
 public:
  HeldOutput();

  void rewind();
  // In the run's own process.
  void divert() const;
  // What the run's children write later is passed on when the last of them has done.
  void release();

 private:
  bool holds_output_ = false;
  bool holds_errors_ = false;
  Fd file_;
};

}  // namespace lb::remote
