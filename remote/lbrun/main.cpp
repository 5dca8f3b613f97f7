// lbrun: one balanced command, from any shell, xargs or make.
#include <fcntl.h>
#include <getopt.h>

#include <climits>
#include <cstdlib>

#include "base/environment.hpp"
#include "base/io.hpp"
#include "base/paths.hpp"
#include "base/processes.hpp"
#include "base/words.hpp"
#include "remote/lbrun/retry.hpp"
#include "remote/lbrun/run.hpp"

namespace {

using namespace lb;
using namespace lb::remote;

constexpr std::string_view kUsage =
    R"(usage: lbrun [OPTION...] [--] COMMAND [ARGUMENT...]

Runs a command on the machine of the pool that is expected to finish it first.

  --on NAME   a machine's name, or any, auto or local (default: $LB_ON, else auto)
  --retry N   the command is safe to repeat: if its machine is lost, run it again, up to N times.
              Its output is held back until it has ended.
  --movable[=SECONDS]
              the command can save its state. About that often (default: 3) it is moved if another
              machine would finish it sooner. See lbrun(1).
  --dir DIR   the pool's folder (default: $LB_DIR, else ~/.lbsh)
  --help      print this text
  --version   print the version
)";

constexpr int kMostRetries = 1000;
constexpr double kUsualCheckpointSeconds = 3;

struct Request : Order {
  std::string pool = pool_folder_from_environment();
  int retries = 0;
  int report = -1;
};

[[noreturn]] void usage_error(const std::string& text) {
  write_all(STDERR_FILENO, "lbrun: " + text + "\nTry 'lbrun --help'.\n");
  ::_exit(2);
}

[[noreturn]] void print_and_exit(std::string_view text) {
  ::_exit(write_all(STDOUT_FILENO, text) ? 0 : 1);
}

int number_for(const std::string& option, int most) {
  const auto number = to_number<int>(optarg);
  if (number >= 0 && number <= most) return *number;
  usage_error(option + " takes a number from 0 to " + std::to_string(most) + ", not " +
              in_quotes(optarg));
}

// Not from_chars(), for which every start would have to load libm.
double checkpoint_seconds() {
  if (optarg == nullptr) return kUsualCheckpointSeconds;
  char* end = nullptr;
  const double seconds = std::strtod(optarg, &end);
  if (*end == '\0' && seconds >= 0.1 && seconds <= 86400) return seconds;
  usage_error("--movable takes from 0.1 to 86400 seconds, not " + in_quotes(optarg));
}

void read_options(int argc, char** argv, Request& request) {
  constexpr option kOptions[] = {
      {"on", required_argument, nullptr, 'o'},      {"retry", required_argument, nullptr, 'r'},
      {"movable", optional_argument, nullptr, 'm'}, {"dir", required_argument, nullptr, 'd'},
      {"report", required_argument, nullptr, 'R'},  {"help", no_argument, nullptr, 'h'},
      {"version", no_argument, nullptr, 'v'},       {}};
  while (true) {
    const char* word = argv[optind];
    switch (::getopt_long(argc, argv, "+:h", kOptions, nullptr)) {
      case 'o': request.command.wanted_machine = optarg; break;
      case 'r': request.retries = number_for("--retry", kMostRetries); break;
      case 'm': request.checkpoint_seconds = checkpoint_seconds(); break;
      case 'd': request.pool = pool_folder(optarg); break;
      case 'R': request.report = number_for("--report", INT_MAX); break;
      case 'h': print_and_exit(kUsage);
      case 'v': print_and_exit("lbrun " LBSH_VERSION "\n");
      case ':': usage_error(in_quotes(word) + " needs a value");
      case '?': usage_error("unknown option " + in_quotes(word));
      default: return;
    }
  }
}

Request read_request(int argc, char** argv) {
  Request request;
  Command& command = request.command;
  command.environment = copy_environment(environ);
  const auto variable = [&](std::string_view name, std::string_view otherwise = "") {
    return find_variable(command.environment, name).value_or(otherwise);
  };
  command.wanted_machine = variable("LB_ON");
  read_options(argc, argv, request);
  request.origin = MachineDir::serving(request.pool);
  if (optind == argc) usage_error("no command was given");
  command.argv.assign(argv + optind, argv + argc);
  const std::string& name = command.argv[0];
  command.program = contains(name, '/')
                        ? name
                        : find_program(name, variable("PATH", "/bin:/usr/bin")).value_or("");
  if (!variable("LB_TRACE").empty() && variable("LB_TRACE") != "0")
    command.trace_fd = STDERR_FILENO;
  return request;
}

// For liblb, which waits at the other end of this pipe to hear why the command did not start. The
// pipe closes when it does start, here or elsewhere; its number may then be used again.
auto reporter_to(int fd) {
  ::fcntl(fd, F_SETFD, FD_CLOEXEC);
  return [fd, pipe = status_of(descriptor_path(fd))](std::string_view reason) {
    const auto now = status_of(descriptor_path(fd));
    return pipe && now && same_file(*pipe, *now) && write_all(fd, reason);
  };
}

}  // namespace

int main(int argc, char** argv) {
  const Request request = read_request(argc, argv);
  Caller caller{"lbrun", ::getppid()};
  const bool movable = request.checkpoint_seconds > 0;
  if (movable && request.report >= 0) usage_error("--report cannot be used with --movable");
  if (request.retries > 0 && request.report < 0 && (movable || might_move(request)))
    run_with_retries(request, caller, request.retries);
  if (request.report >= 0) caller.intercept = reporter_to(request.report);
  become(request, caller);
}
