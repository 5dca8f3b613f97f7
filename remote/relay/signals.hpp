#pragma once

#include <sys/signalfd.h>

#include <csignal>
#include <optional>

#include "base/fd.hpp"

namespace lb::remote {

// Blocks every signal for as long as it lives, and hands them over through a descriptor instead.
class SignalQueue {
 public:
  SignalQueue();
  SignalQueue(const SignalQueue&) = delete;
  SignalQueue& operator=(const SignalQueue&) = delete;
  ~SignalQueue() { unblock(); }

  int fd() const { return fd_.get(); }
  std::optional<signalfd_siginfo> next();
  // Lets the waiting signals do what they would have done to this process.
  void let_through();
  // For good, as in a child that goes its own way.
  void unblock() const;

 private:
  sigset_t before_{};
  Fd fd_;
};

// Does to this process what the signal does by default. Returns if that is not to end it.
void suffer(int signal);

}  // namespace lb::remote
