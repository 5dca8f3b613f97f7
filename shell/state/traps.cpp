#include "shell/state/traps.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lb::shell {

namespace {

// Those that people and schedulers send to end a script.
constexpr SignalSet kEndings = only(SIGHUP) | only(SIGINT) | only(SIGPIPE) | only(SIGALRM) |
                               only(SIGTERM) | only(SIGUSR1) | only(SIGUSR2) | only(SIGXCPU);

void put(SignalSet& set, int signal, bool present) {
  set = present ? set | only(signal) : set & ~only(signal);
}

}  // namespace

bool Traps::was_ignored_on_entry(int signal) {
  if (!is_signal(signal)) return false;
  if (!(examined_ & only(signal)) && is_ignored(signal)) ignored_on_entry_ |= only(signal);
  examined_ |= only(signal);
  return (ignored_on_entry_ & only(signal)) != 0;
}

void Traps::apply(int signal) {
  tracing_ = (tracing_ & ~tracing_trap(signal)) | (action(signal) ? tracing_trap(signal) : 0);
  if (!is_signal(signal)) return;
  Disposition wanted = was_ignored_on_entry(signal) ? Disposition::Ignore : Disposition::Default;
  if (const auto trap = actions_.find(signal); trap != actions_.end()) {
    wanted = trap->second.empty() ? Disposition::Ignore : Disposition::Catch;
  } else if (const auto own = own_.find(signal); own != own_.end()) {
    wanted = own->second;
  } else if (ignored_in_background_ & only(signal)) {
    wanted = Disposition::Ignore;
  } else if (defers_endings_ && (kEndings & only(signal)) && wanted == Disposition::Default) {
    wanted = Disposition::Catch;
  }
  if (signal == SIGCHLD && wanted == Disposition::Ignore) wanted = Disposition::Default;
  set_disposition(signal, wanted);
  put(caught_, signal, wanted == Disposition::Catch);
  // An interactive shell catches a hang-up for the sake of its jobs.
  put(ending_, signal,
      wanted == Disposition::Catch && !actions_.contains(signal) &&
          (signal == SIGHUP || !own_.contains(signal)));
}

bool Traps::defer_endings(bool on) {
  if (std::exchange(defers_endings_, on) == on) return on;
  for (SignalSet rest = kEndings; rest != 0; rest &= rest - 1) apply(std::countr_zero(rest) + 1);
  return !on;
}

void Traps::set(int condition, std::optional<std::string> action, bool interactive) {
  parent_actions_.clear();
  if (is_signal(condition)) put(ignored_in_background_, condition, false);
  if (was_ignored_on_entry(condition)) {
    if (!interactive) return;
    ignored_on_entry_ &= ~only(condition);
  }
  if (action) {
    actions_[condition] = std::move(*action);
  } else {
    actions_.erase(condition);
  }
  apply(condition);
}

const std::string* Traps::action(int condition) const {
  const auto trap = actions_.find(condition);
  return trap == actions_.end() || trap->second.empty() ? nullptr : &trap->second;
}

const std::string* Traps::listed_action(int condition) {
  for (const auto* actions : {&parent_actions_, &actions_}) {
    if (const auto trap = actions->find(condition); trap != actions->end()) return &trap->second;
  }
  return nullptr;
}

bool Traps::has_actions() const {
  return std::any_of(actions_.begin(), actions_.end(),
                     [](const auto& trap) { return !trap.second.empty(); });
}

void Traps::set_own(int signal, Disposition disposition) {
  if (disposition == Disposition::Default) {
    own_.erase(signal);
  } else {
    own_[signal] = disposition;
  }
  apply(signal);
}

void Traps::reinstate(const Traps& before) {
  defer_endings(before.defers_endings_);
  *this = before;
  for (const auto& [signal, disposition] : own_) apply(signal);
  for (const auto& [condition, action] : actions_) apply(condition);
}

void Traps::expect_children() {
  if (!(examined_ & only(SIGCHLD)) && was_ignored_on_entry(SIGCHLD)) apply(SIGCHLD);
}

void Traps::enter_subshell(TracingTraps kept) {
  defer_endings(false);
  for (const auto& [signal, disposition] : std::exchange(own_, {})) apply(signal);
  for (auto trap = actions_.begin(); trap != actions_.end();) {
    const int condition = trap->first;
    if (trap->second.empty() || (kept & tracing_trap(condition))) {
      ++trap;
      continue;
    }
    parent_actions_.insert(actions_.extract(trap++));
    apply(condition);
  }
}

void Traps::ignore_interrupts() {
  for (const int signal : {SIGINT, SIGQUIT}) {
    put(ignored_in_background_, signal, true);
    apply(signal);
  }
}

}  // namespace lb::shell
