#include "shell/state/computed.hpp"

#include <sys/random.h>
#include <sys/utsname.h>

#include <algorithm>
#include <chrono>

#include "shell/state/shell.hpp"

namespace lb::shell {
namespace {

constexpr int64_t kMicrosecondsPerSecond = 1'000'000;

template <typename Clock>
int64_t microseconds() {
  return std::chrono::duration_cast<std::chrono::microseconds>(Clock::now().time_since_epoch())
      .count();
}

template <typename T>
Variable scalar(const T& value) {
  Variable variable;
  variable.value.set(value);
  return variable;
}

template <typename Range>
Variable list(const Range& values) {
  if (values.empty()) return {};
  Variable variable{.kind = Variable::Kind::Indexed, .compound = std::make_shared<Compound>()};
  Array& array = variable.compound->array;
  for (const auto& value : values) array.at(array.end_index()).set(value);
  return variable;
}

uint32_t system_random() {
  uint32_t number = 0;
  while (::getrandom(&number, sizeof number, 0) < 0 && errno == EINTR) {
  }
  return number;
}

// Knuth's linear congruential generator; its top bits are good enough for $RANDOM.
int64_t next_random(ComputedState& state) {
  if (state.random_state == 0) state.random_state = system_random();
  state.random_state = state.random_state * 6364136223846793005 + 1442695040888963407;
  return static_cast<int64_t>(state.random_state >> 49);
}

std::string real_time() {
  const std::string digits = std::to_string(microseconds<std::chrono::system_clock>());
  return std::string(digits).insert(digits.size() - 6, ".");
}

utsname system_names() {
  utsname names{};
  ::uname(&names);
  return names;
}

// One item for each call, innermost first, and one for the script itself.
template <typename Describe>
Variable call_stack(const Shell& shell, Describe describe) {
  std::vector<std::string> items;
  const Call* call = shell.frame.call;
  for (; call; call = call->outer) items.push_back(describe(*call));
  if (!shell.options.from_string && !shell.options.from_stdin)
    items.push_back(describe(Call{"main"}));
  return list(items);
}

Variable function_names(Shell& shell) {
  if (shell.frame.locals_mark == SIZE_MAX) return {};
  return call_stack(shell, [](const Call& call) { return std::string(call.name); });
}

Variable source_names(Shell& shell) {
  return call_stack(shell, [&](const Call& call) {
    return call.source_name ? *call.source_name : shell.own_name;
  });
}

Variable pipe_statuses(Shell& shell) {
  const ComputedState& state = shell.computed;
  return list(state.pipe_statuses.empty() ? std::vector{state.last_status} : state.pipe_statuses);
}

Variable directory_stack(Shell& shell) {
  std::vector<std::string> all = shell.saved_directories;
  all.insert(all.begin(), shell.directory);
  return list(all);
}

Variable groups(Shell& /*shell*/) {
  std::vector<gid_t> all(std::max(::getgroups(0, nullptr), 0));
  all.resize(std::max(::getgroups(static_cast<int>(all.size()), all.data()), 0));
  std::erase(all, ::getgid());
  all.insert(all.begin(), ::getgid());
  return list(all);
}

struct Computed {
  std::string_view name;
  Variable (*compute)(Shell&);
};

constexpr Computed kComputed[] = {
    {"BASHPID", [](Shell&) { return scalar(::getpid()); }},
    {"BASH_COMMAND", [](Shell& shell) { return scalar(shell.failed_command); }},
    {"BASH_LINENO",
     [](Shell& shell) {
       return call_stack(shell, [](const Call& call) { return std::to_string(call.line); });
     }},
    {"BASH_SOURCE", source_names},
    {"BASH_SUBSHELL", [](Shell& shell) { return scalar(shell.computed.subshells); }},
    {"DIRSTACK", directory_stack},
    {"EPOCHREALTIME", [](Shell&) { return scalar(real_time()); }},
    {"EPOCHSECONDS",
     [](Shell&) {
       return scalar(microseconds<std::chrono::system_clock>() / kMicrosecondsPerSecond);
     }},
    {"EUID", [](Shell&) { return scalar(::geteuid()); }},
    {"FUNCNAME", function_names},
    {"GROUPS", groups},
    {"HOSTNAME", [](Shell&) { return scalar(system_names().nodename); }},
    {"HOSTTYPE", [](Shell&) { return scalar(system_names().machine); }},
    {"MACHTYPE",
     [](Shell&) { return scalar(system_names().machine + std::string("-pc-linux-gnu")); }},
    {"OSTYPE", [](Shell&) { return scalar("linux-gnu"); }},
    {"PIPESTATUS", pipe_statuses},
    {"RANDOM", [](Shell& shell) { return scalar(next_random(shell.computed)); }},
    {"SECONDS",
     [](Shell& shell) {
       return scalar((monotonic_microseconds() - shell.computed.started_at) /
                     kMicrosecondsPerSecond);
     }},
    {"SRANDOM", [](Shell&) { return scalar(system_random()); }},
    {"UID", [](Shell&) { return scalar(::getuid()); }},
    {"_", [](Shell& shell) { return scalar(shell.last_argument); }},
};
static_assert(std::ranges::is_sorted(kComputed, {}, &Computed::name));

}  // namespace

int64_t monotonic_microseconds() { return microseconds<std::chrono::steady_clock>(); }

bool is_computed(std::string_view name) {
  return std::ranges::binary_search(kComputed, name, {}, &Computed::name);
}

Variable compute(Shell& shell, std::string_view name) {
  if (shell.options.posix) return {};
  return std::ranges::lower_bound(kComputed, name, {}, &Computed::name)->compute(shell);
}

bool assign_computed(Shell& shell, std::string_view name, std::string_view text, bool appends) {
  if (name == "_" && !shell.options.posix) {
    shell.last_argument = text;
    return true;
  }
  uint64_t number = parser::parse_arithmetic_constant(text).value_or(0);
  if (appends) number += compute(shell, name).value.number().value_or(0);
  if (shell.options.posix || (name != "RANDOM" && name != "SECONDS")) return false;
  if (name == "RANDOM") {
    shell.computed.random_state = number * 2 + 1;
  } else {
    shell.computed.started_at =
        monotonic_microseconds() - static_cast<int32_t>(number) * kMicrosecondsPerSecond;
  }
  return true;
}

}  // namespace lb::shell
