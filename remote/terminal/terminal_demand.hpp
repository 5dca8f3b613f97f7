// Whether a process is waiting for input from a terminal, judged by the system call it sleeps in.
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace lb::remote {

struct Demand {
  size_t reading = 0;    // the size of the read that it is blocked in
  bool polling = false;  // it waits in poll or select for the terminal, among other things
  bool running = false;
};

// Nothing, if the kernel does not let this process look.
Demand demand_of(pid_t process, dev_t terminal);

}  // namespace lb::remote
