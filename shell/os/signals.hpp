#pragma once

#include <csignal>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lb::shell {

using SignalSet = uint64_t;
constexpr SignalSet kAllSignals = ~SignalSet{0};
constexpr SignalSet only(int signal) { return SignalSet{1} << (signal - 1); }

enum class Disposition : uint8_t { Default, Ignore, Catch };

// Catching a signal only notes it, and interrupts blocking calls until it is taken.
void set_disposition(int signal, Disposition disposition);
bool is_ignored(int signal);

extern volatile sig_atomic_t any_signal_pending;
bool is_pending(int signal);
// The lowest signal that has been caught and not yet taken, or 0.
int first_pending_signal(SignalSet except = 0);
int take_pending_signal(SignalSet except = 0);
void set_pending(int signal, bool pending);
void forget_pending_signals();
// Removes a signal that is being held back. False if there was none.
bool take_blocked_signal(int signal);
// Ends the process as the signal does by default.
[[noreturn]] void die_of(int signal);

// Without the SIG; empty if the number names no signal.
std::string signal_name(int signal);
// A number, or a name in any case with or without the SIG.
std::optional<int> parse_signal(std::string_view text);

// Holds back signals while it lives.
class SignalBlock {
 public:
  explicit SignalBlock(SignalSet signals = kAllSignals);
  SignalBlock(const SignalBlock&) = delete;
  ~SignalBlock() { lift(); }

  void lift() const;
  // Lets signals in until one has been caught or a child has changed state. Returns true if
  // instead the descriptor became readable.
  bool await_signal(int fd = -1) const;

 private:
  sigset_t before_;
};

}  // namespace lb::shell
