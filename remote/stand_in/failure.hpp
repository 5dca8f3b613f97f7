#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "remote/wire/launch.hpp"

namespace lb::remote {

struct Siblings;

// The program on whose behalf commands are placed.
struct Caller {
  std::string name;  // with which messages begin
  pid_t pid = 0;     // the process whose descendants make up its pipelines
  // May take over from fail_pipeline(), whose reason it gets; true if it has.
  std::function<bool(std::string_view)> intercept;
  Siblings* siblings = nullptr;
};

// "CALLER: COMMAND: TEXT" on a line.
void complain(int fd, const Caller& caller, std::string_view command, std::string_view text);

// For a task that is lost, or could not start. A pipe has no way to say "the rest is missing": its
// reader would take the end for the true one, and succeed with short input. So after saying why on
// `messages`, this kills the later stages of any pipeline that the task's output leads to.
void fail_pipeline(const Caller& caller, std::span<const wire::Description> descriptions,
                   int messages, std::string_view command, std::string_view reason);

}  // namespace lb::remote
