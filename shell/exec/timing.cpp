#include "shell/exec/timing.hpp"

#include <sys/resource.h>

#include <cstdio>

namespace lb::shell {
namespace {

constexpr std::string_view kUsualFormat = "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS";
constexpr std::string_view kPortableFormat = "real %2R\nuser %2U\nsys %2S";
constexpr double kMicrosecond = 1e-6;

struct Times {
  double real = 0;
  double user = 0;
  double system = 0;
};

Times now() {
  const auto seconds = [](const timeval& time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * kMicrosecond;
  };
  Times times{static_cast<double>(monotonic_microseconds()) * kMicrosecond};
  for (const int whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    times.user += seconds(usage.ru_utime);
    times.system += seconds(usage.ru_stime);
  }
  return times;
}

std::string spell(double seconds, int digits, bool with_minutes) {
  const int minutes = with_minutes ? static_cast<int>(seconds / 60) : 0;
  char text[64];
  std::snprintf(text, sizeof text, "%.*f", digits, seconds - minutes * 60);
  return with_minutes ? std::to_string(minutes) + 'm' + text + 's' : text;
}

std::string report(std::string_view format, const Times& times) {
  const auto take = [&](std::string_view any_of) {
    const bool found = !format.empty() && any_of.find(format.front()) != std::string_view::npos;
    return found ? std::exchange(format, format.substr(1)).front() : '\0';
  };
  std::string text;
  while (!format.empty()) {
    const char c = std::exchange(format, format.substr(1)).front();
    if (c != '%' || take("%")) {
      text += c;
    } else if (take("P")) {
      text +=
          spell(100 * (times.user + times.system) / std::max(times.real, kMicrosecond), 2, false);
    } else {
      const char digits = take("0123456789");
      const bool with_minutes = take("l") != 0;
      const char which = take("RUS");
      if (!which) throw Error{"TIMEFORMAT: a % is followed by none of R, U, S, P and %"};
      text += spell(which == 'R'   ? times.real
                    : which == 'U' ? times.user
                                   : times.system,
                    digits ? std::min(digits - '0', 3) : 3, with_minutes);
    }
  }
  return text.empty() ? text : text + '\n';
}

}  // namespace

Outcome run_timed(Shell& shell, const parser::Timed& timed) {
  const Times start = now();
  // A failure under `set -e` comes back as a jump, so the report is still made.
  const Outcome outcome = timed.body ? execute(shell, *timed.body) : Outcome();
  const Times end = now();
  const Value& chosen = shell.value_of("TIMEFORMAT");
  const std::string_view format = timed.portable    ? kPortableFormat
                                  : chosen.is_set() ? chosen.text()
                                                    : kUsualFormat;
  write_all(STDERR_FILENO, report(format, {end.real - start.real, end.user - start.user,
                                           end.system - start.system}));
  return outcome;
}

}  // namespace lb::shell
