#include "remote/lbrun/run.hpp"

#include <cstring>

#include "remote/client/job.hpp"
#include "remote/lbrun/moves.hpp"
#include "remote/stand_in/stand_in.hpp"

namespace lb::remote {
namespace {

// A remote task's own commands do not hop again.
bool is_part_of_task(const Command& command) {
  return !find_variable(command.environment, "LB_MACHINE").value_or("").empty();
}

}  // namespace

bool might_move(const Order& order) {
  return order.origin && !is_part_of_task(order.command) &&
         reason_to_stay(order.command, order.origin->machine()).empty();
}

void become(const Order& order, const Caller& caller) {
  if (order.checkpoint_seconds > 0) run_with_moves(order, caller);
  become_once(order, caller, {});
}

void become_once(const Order& order, const Caller& caller, const Plumbing& plumbing) {
  const Command& command = order.command;
  if (!is_part_of_task(command)) {
    const CommandStep step{{command}};
    if (const auto job = Job::place(order.origin, caller, {&step, 1})) {
      job->enter(0, {});
      job->start(0, plumbing);
    }
  }
  ::execvp(command.argv[0].c_str(), c_strings(command.argv).data());
  const bool missing = errno == ENOENT || errno == ENOTDIR;
  fail_pipeline(caller, {}, STDERR_FILENO, command.argv[0],
                missing ? "not found" : std::strerror(errno));
  ::_exit(missing ? kStatusNotFound : kStatusCannotRun);
}

}  // namespace lb::remote
