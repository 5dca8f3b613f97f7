#pragma once

#include <map>
#include <optional>
#include <string>

#include "shell/os/signals.hpp"

namespace lb::shell {

constexpr int kExitCondition = 0;
constexpr int kErrorCondition = NSIG;
constexpr int kDebugCondition = NSIG + 1;
constexpr int kReturnCondition = NSIG + 2;

constexpr bool is_signal(int condition) { return condition > 0 && condition < NSIG; }

// Of ERR, DEBUG and RETURN, which functions and subshells inherit only if an option says so.
using TracingTraps = uint8_t;
constexpr TracingTraps kAllTracingTraps = 7;
constexpr TracingTraps tracing_trap(int condition) {
  return condition < NSIG ? 0 : 1 << (condition - NSIG);
}

// The traps, and the signal dispositions that follow from them and from the shell's own needs.
class Traps {
 public:
  // No action means the default; an empty one ignores the signal. A signal that was ignored when a
  // non-interactive shell started stays ignored.
  void set(int condition, std::optional<std::string> action, bool interactive);
  // The action to run, or null.
  const std::string* action(int condition) const;
  // What `trap` lists. Until a subshell sets a trap, those are its parent's.
  const std::string* listed_action(int condition);
  // Whether anything would be lost if this process were replaced.
  bool has_actions() const;

  // The disposition while no trap is set, for an interactive shell or job control.
  void set_own(int signal, Disposition disposition);
  // Call before the first child, whose status would be lost if SIGCHLD were ignored.
  void expect_children();

  void enter_subshell(TracingTraps kept = 0);
  // After an exec has failed.
  void reinstate(const Traps& before);
  // For a background command without job control. The subshell may still trap them.
  void ignore_interrupts();

  // While this is on, a signal that would end the shell is caught, so that it can clean up first.
  // Returns the setting before.
  bool defer_endings(bool on);
  // The caught signals of which the shell is to die, and the lowest of them that has come, or 0.
  SignalSet ending_signals() const { return ending_; }
  int ending_signal() const { return first_pending_signal(~ending_); }

  SignalSet caught_signals() const { return caught_; }
  TracingTraps tracing() const { return tracing_; }

 private:
  bool was_ignored_on_entry(int signal);
  void apply(int signal);

  std::map<int, std::string> actions_;
  std::map<int, std::string> parent_actions_;
  std::map<int, Disposition> own_;
  SignalSet caught_ = 0;
  SignalSet ending_ = 0;
  SignalSet ignored_in_background_ = 0;
  TracingTraps tracing_ = 0;
  bool defers_endings_ = false;
  SignalSet examined_ = 0;
  SignalSet ignored_on_entry_ = 0;
};

}  // namespace lb::shell
