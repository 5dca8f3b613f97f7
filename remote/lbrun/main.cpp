// lbrun: one balanced command, from any shell, xargs or make.
#include <cstring>

#include "base/io.hpp"
#include "base/paths.hpp"
#include "remote/client/job.hpp"
#include "remote/relay/stand_in.hpp"

namespace {

using namespace lb;
using namespace lb::remote;

constexpr std::string_view kUsage = R"(usage: lbrun [--on NAME] [--] COMMAND [ARGUMENT...]

Runs a command on the machine of the pool that is expected to finish it first.

  --on NAME   a machine's name, or any, auto or local (default: $LB_ON, else auto)
  --help      print this text
  --version   print the version
)";

int usage_error(const std::string& text) {
  write_all(STDERR_FILENO, "lbrun: " + text + "\nTry 'lbrun --help'.\n");
  return 2;
}

int run(Command command) {
  const std::string name = command.argv[0];
  const auto variable = [&](std::string_view key) {
    return find_variable(command.environment, key);
  };
  command.program =
      contains(name, '/')
          ? name
          : find_program(name, variable("PATH").value_or("/usr/bin:/bin")).value_or("");
  if (const auto trace = variable("LB_TRACE").value_or(""); !trace.empty() && trace != "0")
    command.trace_fd = STDERR_FILENO;
  const Caller caller{"lbrun", ::getppid()};

  if (variable("LB_MACHINE").value_or("").empty()) {
    const CommandStep step{{command}};
    if (const auto job =
            Job::place(MachineDir::serving(pool_folder_from_environment()), caller, {&step, 1})) {
      job->enter(0, {});
      job->start(0, {});
    }
  }
  ::execvp(name.c_str(), c_strings(command.argv).data());
  const bool missing = errno == ENOENT;
  complain(STDERR_FILENO, caller, name, missing ? "not found" : std::strerror(errno));
  return missing ? kStatusNotFound : kStatusCannotRun;
}

}  // namespace

int main(int argc, char** argv) {
  Command command;
  for (char** entry = environ; *entry != nullptr; ++entry) command.environment.emplace_back(*entry);
  command.wanted_machine = find_variable(command.environment, "LB_ON").value_or("");

  int next = 1;
  while (next < argc && argv[next][0] == '-') {
    const std::string_view option = argv[next++];
    if (option == "--") break;
    if (option == "--help") return write_all(STDOUT_FILENO, kUsage) ? 0 : 1;
    if (option == "--version") return write_all(STDOUT_FILENO, "lbrun " LBSH_VERSION "\n") ? 0 : 1;
    if (option.starts_with("--on=")) {
      command.wanted_machine = option.substr(5);
    } else if (option != "--on") {
      return usage_error("unknown option " + in_quotes(option));
    } else if (next == argc) {
      return usage_error("--on needs a machine's name");
    } else {
      command.wanted_machine = argv[next++];
    }
  }
  if (next == argc) return usage_error("no command was given");
  command.argv.assign(argv + next, argv + argc);
  return run(std::move(command));
}
