#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <vector>

#include "shell/os/signals.hpp"

namespace lb::shell {

// A program that is ready to be executed. If the kernel does not know its format and it looks like
// text, a new copy of this shell runs it.
class Program {
 public:
  Program(const std::string& path, std::span<const std::string> argv, char* const* environment,
          bool posix);

  // Replaces this process, or returns errno.
  int execute();

  struct Child {
    // To become its standard descriptors.
    int input = 0;
    int output = 1;
    int errors = 2;
    SignalSet caught_signals = 0;
    SignalSet shared_signals = 0;  // those of them that end the child too, if they are pending
  };
  // Starts it without copying this process. Returns -1 if there can be no child; if the child
  // could not execute it, `error` is set and the child has exited with the status for that.
  pid_t spawn(const Child& child, int& error);

  static int status_for(int error);

 private:
  const std::string& path_;
  std::vector<char*> argv_;  // with room in front for running it as a script
  char* const* environment_;
  bool posix_;
};

}  // namespace lb::shell
