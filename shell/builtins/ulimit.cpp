#include <sys/resource.h>
#include <algorithm>

#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"
#include "shell/exec/functions.hpp"

namespace lb::shell {
namespace {

struct Resource {
  char letter;
  decltype(RLIMIT_CPU) id;
  rlim_t unit;
  std::string_view description;
};

constexpr Resource kResources[] = {
    {'c', RLIMIT_CORE, 512, "core file size (512-byte blocks)"},
    {'d', RLIMIT_DATA, 1024, "data segment size (KiB)"},
    {'e', RLIMIT_NICE, 1, "scheduling priority"},
    {'f', RLIMIT_FSIZE, 512, "file size (512-byte blocks)"},
    {'i', RLIMIT_SIGPENDING, 1, "pending signals"},
    {'l', RLIMIT_MEMLOCK, 1024, "locked memory (KiB)"},
    {'m', RLIMIT_RSS, 1024, "resident memory (KiB)"},
    {'n', RLIMIT_NOFILE, 1, "open files"},
    {'q', RLIMIT_MSGQUEUE, 1, "message queues (bytes)"},
    {'r', RLIMIT_RTPRIO, 1, "real-time priority"},
    {'s', RLIMIT_STACK, 1024, "stack size (KiB)"},
    {'t', RLIMIT_CPU, 1, "CPU time (seconds)"},
    {'u', RLIMIT_NPROC, 1, "processes"},
    {'v', RLIMIT_AS, 1024, "virtual memory (KiB)"},
    {'x', RLIMIT_LOCKS, 1, "file locks"},
};
constexpr size_t kValueColumn = 34;

constexpr Resource kBashResources[] = {{'c', RLIMIT_CORE, 1024, "core file size (KiB)"},
                                       {'f', RLIMIT_FSIZE, 1024, "file size (KiB)"}};

const Resource* resource_for(const Shell& shell, char letter) {
  if (shell.options.as_bash && (letter == 'c' || letter == 'f'))
    return std::ranges::find(kBashResources, letter, &Resource::letter);
  return std::ranges::find(kResources, letter, &Resource::letter);
}

rlimit limits_of(const Resource& resource) {
  rlimit limits{};
  ::getrlimit(resource.id, &limits);
  return limits;
}

void show(Shell& shell, const Resource& resource, bool hard, bool labelled) {
  if (labelled) {
    shell.out << '-' << resource.letter << ": " << resource.description
              << std::string(kValueColumn - resource.description.size(), ' ');
  }
  const rlimit limits = limits_of(resource);
  const rlim_t limit = hard ? limits.rlim_max : limits.rlim_cur;
  shell.out << (limit == RLIM_INFINITY ? "unlimited" : std::to_string(limit / resource.unit))
            << '\n';
}

void change(const Resource& resource, const std::string& text, bool soft, bool hard) {
  rlim_t limit = RLIM_INFINITY;
  if (text == "hard" || text == "soft") {
    limit = text == "hard" ? limits_of(resource).rlim_max : limits_of(resource).rlim_cur;
  } else if (text != "unlimited") {
    const auto count = to_number<rlim_t>(text);
    if (!count || __builtin_mul_overflow(*count, resource.unit, &limit))
      throw Error{"'" + text + "' is not a limit"};
  }
  rlimit limits = limits_of(resource);
  if (soft || !hard) limits.rlim_cur = limit;
  if (hard || !soft) limits.rlim_max = limit;
  if (::setrlimit(resource.id, &limits) != 0) throw system_error("cannot set the limit");
}

}  // namespace

Outcome builtin_ulimit(Shell& shell, Args args) {
  bool soft = false;
  bool hard = false;
  bool all = false;
  std::vector<const Resource*> chosen;
  OptionReader options(args, "HSacdefilmnqrstuvx");
  while (const char letter = options.next()) {
    soft |= letter == 'S';
    hard |= letter == 'H';
    all |= letter == 'a';
    if (letter > 'a') chosen.push_back(resource_for(shell, letter));
  }
  const Args operands = options.operands();
  // In `ulimit -c 0 -n 100`, the value stands where the rest has its command's name.
  if (chosen.size() == 1 && operands.size() > 1 && operands[1].starts_with('-')) {
    change(*chosen[0], operands[0], soft, hard);
    std::vector<std::string> rest(operands.begin(), operands.end());
    if (soft != hard) rest.insert(rest.begin() + 1, soft ? "-S" : "-H");
    deeper(shell);
    return builtin_ulimit(shell, rest);
  }
  require_at_most(operands, all || chosen.size() > 1 ? 0 : 1);
  if (all) {
    for (const Resource& resource : kResources)
      show(shell, *resource_for(shell, resource.letter), hard && !soft, true);
    return {};
  }
  if (chosen.empty()) chosen.push_back(resource_for(shell, 'f'));
  for (const Resource* resource : chosen) {
    if (operands.empty()) {
      show(shell, *resource, hard && !soft, chosen.size() > 1);
    } else {
      change(*resource, operands[0], soft, hard);
    }
  }
  return {};
}

}  // namespace lb::shell
