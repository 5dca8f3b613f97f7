#include <sys/resource.h>
#include <cstdio>

#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

std::string minutes_and_seconds(const timeval& time) {
  char text[64];
  std::snprintf(text, sizeof text, "%ldm%ld.%06lds", time.tv_sec / 60, time.tv_sec % 60,
                time.tv_usec);
  return text;
}

}  // namespace

Outcome builtin_times(Shell& shell, Args /*args*/) {
  for (const int whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    shell.out << minutes_and_seconds(usage.ru_utime) << ' ' << minutes_and_seconds(usage.ru_stime)
              << '\n';
  }
  return {};
}

}  // namespace lb::shell
