#include "remote/liblb/interrupts.hpp"

#include <mutex>

namespace lb::library {
namespace {

// It is global because the actions of signals are.
struct Interrupts {
  std::mutex lock;
  int waiting_threads = 0;
  struct Saved {
    int signal;
    struct sigaction action;
  } saved[2] = {{SIGINT, {}}, {SIGQUIT, {}}};
} interrupts;

}  // namespace

IgnoredInterrupts::IgnoredInterrupts() {
  const std::scoped_lock guard(interrupts.lock);
  if (interrupts.waiting_threads++ > 0) return;
  struct sigaction ignore {};
  ignore.sa_handler = SIG_IGN;
  for (auto& [signal, action] : interrupts.saved) ::sigaction(signal, &ignore, &action);
}

IgnoredInterrupts::~IgnoredInterrupts() {
  const std::scoped_lock guard(interrupts.lock);
  if (--interrupts.waiting_threads > 0) return;
  for (const auto& [signal, action] : interrupts.saved) ::sigaction(signal, &action, nullptr);
}

sigset_t IgnoredInterrupts::heeded_otherwise() {
  const std::scoped_lock guard(interrupts.lock);
  sigset_t heeded{};
  for (auto& [signal, action] : interrupts.saved) {
    if (interrupts.waiting_threads == 0) ::sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) ::sigaddset(&heeded, signal);
  }
  return heeded;
}

}  // namespace lb::library
