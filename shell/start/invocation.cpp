#include "shell/start/invocation.hpp"

#include "shell/builtins/set.hpp"

namespace lb::shell {
namespace {

// False if the argument is not a long option.
bool read_long_option(Args& args, Invocation& invocation, Options& options) {
  const std::string_view arg = args[0];
  if (arg == "--rcfile" || arg == "--init-file") {
    if ((args = args.subspan(1)).empty()) throw Error{std::string(arg) + ": needs a file", kMisuse};
    invocation.rc_file = args[0];
  } else if (arg == "--norc") {
    invocation.rc_file = "";
  } else if (arg == "--noprofile") {
    invocation.reads_profiles = false;
  } else if (arg == "--plan") {
    invocation.action = Invocation::Action::Plan;
  } else if (arg == "--help") {
    invocation.action = Invocation::Action::Help;
  } else if (arg == "--version") {
    invocation.action = Invocation::Action::Version;
  } else if (arg == "--login") {
    options.login = true;
  } else if (arg == "--posix") {
    options.posix = true;
  } else {
    return false;
  }
  return true;
}

}  // namespace

const char* const kHelp = R"(usage: lbsh [OPTION...] [SCRIPT [ARGUMENT...]]
       lbsh [OPTION...] -c COMMANDS [NAME [ARGUMENT...]]
       lbsh [OPTION...] -s [ARGUMENT...]

A POSIX shell that spreads commands over a pool of machines.

  -c           run COMMANDS
  -s           read commands from standard input
  -i           be interactive
  -l, --login  read /etc/profile and ~/.profile first
  --noprofile, --norc, --rcfile FILE
               read no profile, no ~/.lbshrc, or FILE in its place
  --posix      follow POSIX to the letter, as when called sh
  --plan       show the query to the send manager and its reply; run nothing
  -abCefhmnuvx, -o NAME
               as for `set`; a + turns one off
  --help, --version

  LB_ON=NAME|any|local|auto   where external commands run
  LB_TRACE=1                  say where each one runs, and why
)";

Invocation read_command_line(Shell& shell, Args args) {
  Invocation invocation;
  Options& options = shell.options;
  const std::string_view called = std::string_view(args[0]).substr(args[0].rfind('/') + 1);
  options.login = args[0].starts_with('-');
  options.posix = called == "sh" || called == "-sh";
  shell.own_name = args[0];
  do {
    args = args.subspan(1);
  } while (!args.empty() && read_long_option(args, invocation, options));

  std::optional<bool> interactive;
  options.monitor = true;  // unless turned off, it will follow `interactive`
  bool asks_for_monitor = false;
  Args operands = read_set_options(shell, args, [&](char letter, bool on) {
                    if (letter == 'c') options.from_string = true;
                    if (letter == 's') options.from_stdin = true;
                    if (letter == 'l') options.login = true;
                    if (letter == 'i') interactive = on;
                    return std::string_view("csli").find(letter) != std::string_view::npos;
                  }).operands;
  for (const std::string& arg : args.first(args.size() - operands.size())) {
    asks_for_monitor |=
        arg == "monitor" || (arg.starts_with('-') && arg.find('m') != std::string::npos);
  }

  if (options.from_string && operands.empty())
    throw Error{"-c: needs the commands to run", kMisuse};
  options.from_stdin = !options.from_string && (options.from_stdin || operands.empty());
  if (!options.from_stdin) {
    invocation.commands = operands[0];
    if (options.from_string) operands = operands.subspan(1);
    if (!operands.empty()) {
      shell.own_name = operands[0];
      operands = operands.subspan(1);
    }
  }
  shell.positional.assign(operands);
  options.interactive =
      interactive ? *interactive
                  : options.from_stdin && ::isatty(STDIN_FILENO) && ::isatty(STDERR_FILENO);
  if (options.interactive && !options.posix)
    options.histexpand = options.globskipdots = options.tilde_after_equals = true;
  options.monitor = options.monitor && (options.interactive || asks_for_monitor);
  return invocation;
}

}  // namespace lb::shell
