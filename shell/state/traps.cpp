#include "shell/state/traps.hpp"

#include <algorithm>
#include <utility>

namespace lb::shell {

bool Traps::was_ignored_on_entry(int signal) {
  if (signal == kExitCondition || signal == kErrorCondition) return false;
  if (!(examined_ & only(signal)) && is_ignored(signal)) ignored_on_entry_ |= only(signal);
  examined_ |= only(signal);
  return (ignored_on_entry_ & only(signal)) != 0;
}

void Traps::apply(int signal) {
  if (signal == kExitCondition || signal == kErrorCondition) return;
  Disposition wanted = was_ignored_on_entry(signal) ? Disposition::Ignore : Disposition::Default;
  if (const auto trap = actions_.find(signal); trap != actions_.end()) {
    wanted = trap->second.empty() ? Disposition::Ignore : Disposition::Catch;
  } else if (const auto own = own_.find(signal); own != own_.end()) {
    wanted = own->second;
  }
  if (signal == SIGCHLD && wanted == Disposition::Ignore) wanted = Disposition::Default;
  set_disposition(signal, wanted);
  caught_ = wanted == Disposition::Catch ? caught_ | only(signal) : caught_ & ~only(signal);
}

void Traps::set(int condition, std::optional<std::string> action, bool interactive) {
  parent_actions_.clear();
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
  *this = before;
  for (const auto& [signal, disposition] : own_) apply(signal);
  for (const auto& [condition, action] : actions_) apply(condition);
}

void Traps::expect_children() {
  if (!(examined_ & only(SIGCHLD)) && was_ignored_on_entry(SIGCHLD)) apply(SIGCHLD);
}

void Traps::enter_subshell(bool keeps_error_trap) {
  for (const auto& [signal, disposition] : std::exchange(own_, {})) apply(signal);
  for (auto trap = actions_.begin(); trap != actions_.end();) {
    const int condition = trap->first;
    if (trap->second.empty() || (condition == kErrorCondition && keeps_error_trap)) {
      ++trap;
      continue;
    }
    parent_actions_.insert(actions_.extract(trap++));
    apply(condition);
  }
}

void Traps::ignore_interrupts() {
  for (const int signal : {SIGINT, SIGQUIT}) {
    was_ignored_on_entry(signal);
    set_disposition(signal, Disposition::Ignore);
  }
}

}  // namespace lb::shell
