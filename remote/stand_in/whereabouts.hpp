// Lets a shell see where its jobs' work is done, without a word to any daemon. A stand-in maps an
// empty file in memory, whose name then shows in /proc.
#pragma once

#include <sys/types.h>

#include <string>

namespace lb::remote {

// Marks this process with a text such as "on b" while it lives.
class WhereaboutsMark {
 public:
  explicit WhereaboutsMark(const std::string& text);
  WhereaboutsMark(const WhereaboutsMark&) = delete;
  ~WhereaboutsMark();

 private:
  void* mapping_;
};

// Thousands may wait, so for that the process only changes its name, which costs less.
class WaitingMark {
 public:
  WaitingMark();
  WaitingMark(const WaitingMark&) = delete;
  ~WaitingMark();

 private:
  char name_[16] = {};
};

// The different marks of a process and its descendants, with commas between them.
std::string whereabouts_of(pid_t pid);

}  // namespace lb::remote
