#include "remote/lbrun/moves.hpp"

#include <sys/wait.h>

#include <system_error>

#include "remote/client/movable.hpp"
#include "remote/lbrun/carried_state.hpp"
#include "remote/lbrun/deputy.hpp"
#include "remote/lbrun/pilot.hpp"

namespace lb::remote {
namespace {

// A shell could not trap a signal that it was started ignoring.
void heed_move_signal() {
  sigset_t only;
  ::sigemptyset(&only);
  ::sigaddset(&only, kMoveSignal);
  std::signal(kMoveSignal, SIG_DFL);
  ::sigprocmask(SIG_UNBLOCK, &only, nullptr);
}

// What the user asked for is only where the command starts.
Order set_free(Order order) {
  order.command.wanted_machine.clear();
  order.command.leg.emplace();
  return order;
}

// Returns the wait status of the last run.
int travel(Order order, const Caller& caller) {
  const Order free_order = set_free(order);
  Pilot pilot(might_move(free_order) ? order.origin : std::nullopt, free_order.command,
              order.checkpoint_seconds);
  CarriedState state;
  Deputy deputy;
  for (;; order = free_order) {
    order.command.leg = pilot.next_leg(state.size());
    if (deputy.fork()) {
      heed_move_signal();
      become_once(order, caller, {.state = state.offer_to(order.command)});
    }
    std::optional<int> status;
    while (!(status = deputy.attend({-1}, pilot.milliseconds_to_wait()))) {
      if (pilot.wants_move()) deputy.signal_child(kMoveSignal);
    }
    if (status != W_EXITCODE(kStatusSaved, 0) || !deputy.child_was_sent(kMoveSignal))
      return *status;
    // The task was leaving already when this came.
    if (const int signal = deputy.interruption()) return W_EXITCODE(0, signal);
    state.turn_over();
  }
}

}  // namespace

void run_with_moves(const Order& order, const Caller& caller) {
  try {
    end_as(travel(order, caller));
  } catch (const std::system_error& error) {
    fail_pipeline(caller, survey_descriptors({}).descriptions, STDERR_FILENO, order.command.argv[0],
                  error.what());
    ::_exit(1);
  }
}

}  // namespace lb::remote
