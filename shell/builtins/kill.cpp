#include "shell/builtins/arguments.hpp"
#include "shell/builtins/builtins.hpp"

namespace lb::shell {
namespace {

int require_signal(std::string_view text) {
  const auto signal = parse_signal(text);
  if (!signal) throw Error{std::string(text) + ": no such signal"};
  return *signal;
}

void list_signal(Shell& shell, const std::string& operand) {
  const auto number = parse_count(operand);
  const std::string answer =
      !number        ? std::to_string(require_signal(operand))
      : *number == 0 ? "EXIT"
                     : signal_name(*number > kSignalled ? *number - kSignalled : *number);
  if (answer.empty()) throw Error{operand + ": no such signal"};
  shell.out << answer << '\n';
}

Outcome list_signals(Shell& shell, Args args, Args operands) {
  for (int signal = 1; operands.empty() && signal < NSIG; ++signal) {
    if (const std::string name = signal_name(signal); !name.empty()) shell.out << name << '\n';
  }
  return for_each_operand(shell, args, operands,
                          [&](const std::string& each) { list_signal(shell, each); });
}

void send(Shell& shell, const std::string& target, int signal) {
  if (target.starts_with('%')) {
    Job& job = shell.jobs.find(target);
    if (!job.send(signal)) throw system_error(target);
    // A stopped job would not notice these.
    if (job.state() == Job::State::Stopped && (signal == SIGTERM || signal == SIGHUP)) job.resume();
    return;
  }
  const auto pid = to_number<pid_t>(target);
  if (!pid) throw Error{"'" + target + "' is neither a process nor a job"};
  if (::kill(*pid, signal) != 0) throw system_error(target);
}

}  // namespace

Outcome builtin_kill(Shell& shell, Args args) {
  // Each step leaves the argument that it has used in front, where a command has its name.
  Args rest = args;
  int signal = SIGTERM;
  const std::string_view option = args.size() > 1 ? args[1] : std::string_view();
  if (option == "-l" || option == "-L")
    return list_signals(shell, args, after_double_dash(args.subspan(1)));
  if (option == "-s" || option == "-n") {
    if (args.size() < 3) throw Error{std::string(option) + ": needs a signal", kMisuse};
    signal = require_signal(args[2]);
    rest = args.subspan(2);
  } else if (option.size() > 1 && option[0] == '-' && option != "--") {
    const bool glued = option[1] == 's' && !parse_signal(option.substr(1));
    signal = require_signal(option.substr(glued ? 2 : 1));
    rest = args.subspan(1);
  }
  const Args targets = after_double_dash(rest);
  if (targets.empty()) throw Error{"needs a process or a job", kMisuse};
  if (signal == 0) shell.jobs.poll();  // a zombie would still answer
  return for_each_operand(shell, args, targets,
                          [&](const std::string& target) { send(shell, target, signal); });
}

}  // namespace lb::shell
